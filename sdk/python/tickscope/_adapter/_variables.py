"""An adapted game's state, which is in its variables."""

import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FrameType
from typing import Any

from .._forms import Kind, form_of
from .._source import game_frames
from .._spec import listed

_ABSENT = object()


class Variables:
    def __init__(self, view: Sequence[str] | Callable[[], object] | None) -> None:
        self._view = view
        self._frames: list[FrameType] = []

    def capture(self) -> None:
        """Notes which functions are running. Their variables can then be read even after the game has quit."""
        self._frames = list(game_frames())[::-1]

    def read(self) -> object:
        if self._view is None:
            return self._all()
        return self._view() if callable(self._view) else self._named(listed(self._view))

    def _scopes(self) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Each module and function that is running, outermost first."""
        modules = {frame.f_globals.get("__name__", ""): frame.f_globals for frame in self._frames}
        yield from ((name.rpartition(".")[2], names) for name, names in modules.items())
        yield from ((frame.f_code.co_name, frame.f_locals) for frame in self._frames if not _is_module(frame))

    def _named(self, paths: list[str]) -> dict[str, object]:
        names: Mapping[str, Any] = ChainMap(*(dict(scope) for _, scope in self._scopes()))
        shown = {}
        for path in paths:
            first, *rest = path.split(".")
            value = names.get(first, _ABSENT)
            for name in rest:
                value = getattr(value, name, _ABSENT)
            if value is not _ABSENT:
                shown[path.rpartition(".")[2]] = value
        return shown

    def _all(self) -> dict[str, object]:
        shown: dict[str, object] = {"in_function": self._frames[-1].f_code.co_name} if self._frames else {}
        for scope_name, scope in self._scopes():
            for name, value in list(scope.items()):
                if _is_state(name, value) and not _is_shown(name, value, shown):
                    shown[f"{scope_name}_{name}" if name in shown else name] = value
        return shown


def _is_module(frame: FrameType) -> bool:
    return frame.f_code.co_name == "<module>"


def _is_state(name: str, value: object) -> bool:
    is_constant = name.isupper() or name.startswith("__")
    is_from_pygame = getattr(sys.modules.get("pygame"), name, _ABSENT) is value
    return not (is_constant or is_from_pygame) and form_of(value).kind not in (Kind.OPAQUE, Kind.CODE)


def _is_shown(name: str, value: object, shown: dict[str, object]) -> bool:
    """Whether an outer scope has the same object, which it passed on as an argument or as `self`."""
    others = shown.values() if name == "self" else [shown.get(name)]
    return form_of(value).has_identity and any(value is other for other in others)
