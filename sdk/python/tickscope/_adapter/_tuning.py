"""An adapted game's tuning: its own constants, which are changed in place."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from .._channel import Json
from .._forms import Kind, form_of
from .._settings import MisfitError, from_data, suggest, to_data
from .._source import game_modules
from .._spec import listed


class Tuning:
    def __init__(self, given: Any, caller_globals: dict[str, Any]) -> None:
        self.holder = given
        self._globals: dict[str, Any] | None = None
        if isinstance(given, ModuleType):
            self._globals = vars(given)
            values = {name: value for name, value in vars(given).items() if name.isupper() and _is_plain(value)}
        elif isinstance(given, Sequence):
            self._globals = caller_globals
            values = {name: _constant(name, caller_globals) for name in listed(given)}
        else:
            values = {} if given is None else _fields(given)
        self._built_in = dict(values)
        self.data: Json = to_data(values)

    def apply(self, data: Json) -> None:
        """Sets the values that differ from the last tuning, so that one which the game changes itself is left be."""
        changed = {name: value for name, value in (data or {}).items() if value != self.data.get(name)}
        for name in changed:
            if name not in self._built_in:
                raise MisfitError(f"the tuning has no {name}; {suggest(name, self._built_in)}")
        values = {name: from_data(value, self._built_in[name], path=(name,)) for name, value in changed.items()}
        self.data = self.data | changed
        for name, value in values.items():
            self._set(name, value)

    def _set(self, name: str, value: object) -> None:
        if self._globals is not None:
            old, self._globals[name] = self._globals[name], value
            # `from settings import *` gave each module a name of its own for it.
            for module in game_modules():
                if name in vars(module) and vars(module)[name] is old:
                    setattr(module, name, value)
        elif isinstance(self.holder, dict):
            self.holder[name] = value
        else:
            (setattr if isinstance(self.holder, type) else object.__setattr__)(self.holder, name, value)


def _constant(name: str, names: dict[str, Any]) -> object:
    if name not in names:
        raise NameError(f"the tuning names {name}, which is not defined yet; call `adapt` below the line that sets it")
    return names[name]


def _fields(holder: Any) -> dict[str, Any]:
    if isinstance(holder, type):
        return {name: value for name, value in vars(holder).items() if name[0] != "_" and _is_plain(value)}
    form = form_of(holder)
    if form.kind not in (Kind.RECORD, Kind.MAP):
        raise TypeError(f"`tuning` is a list of names, a module, a dict or an object of your own, not {holder!r}")
    return dict(form.open(holder))


def _is_plain(value: object) -> bool:
    """Texts are not, since those among a game's constants are mostly paths on this machine."""
    if isinstance(value, (list, tuple, dict)):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return isinstance(value, (int, float))
