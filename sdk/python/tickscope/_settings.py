"""Turning the debugger's JSON into the game's own types: levels, tunings and edits of the state."""

import copy
import dataclasses
import difflib
import json
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ._channel import Json, to_json
from ._column import MISSING, find_key
from ._forms import LEAVES, Kind, form_of, pygame_base, pygame_fields
from ._paths import format_path
from ._view import Steps, Viewer

_SEQUENCES = (list, tuple, set, frozenset, deque, bytes, bytearray)
_WANTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class MisfitError(ValueError):
    """Data that the game has no place for."""


def suggest(name: str, known: Iterable[str]) -> str:
    known = list(known)
    by_lowercase = {option.lower(): option for option in known}
    for close in difflib.get_close_matches(name.lower(), by_lowercase, n=1):
        return f"did you mean {by_lowercase[close]!r}?"
    return f"it must be one of {', '.join(known)}" if known else "there are none"


def untag(data: Json) -> Any:
    """Reads a number or a text that JSON has no plain form for. Anything else stays as it is."""
    if isinstance(data, dict) and len(data) == 1:
        ((tag, inner),) = data.items()
        if tag in ("$f64", "$f32"):
            return float(inner)
        if tag == "$int":
            return int(inner)
        if tag == "$variant":
            return inner
    return data


def to_data(value: object) -> Json:
    """A level or a tuning as JSON."""
    return _maps_as_objects(Viewer().show(value))


def _maps_as_objects(view: Json) -> Json:
    if isinstance(view, list):
        return [_maps_as_objects(item) for item in view]
    if not isinstance(view, dict):
        return view
    if list(view) == ["$map"] and all(isinstance(key, str) and key[:1] != "$" for key, _ in view["$map"]):
        view = dict(view["$map"])
    return {name: _maps_as_objects(item) for name, item in view.items()}


def from_data(data: Json, like: Any, hint: Any = Any, path: Steps = ()) -> Any:
    """A new value from JSON. Its type is the annotation `hint` or else that of `like`, which also fills any gaps."""
    if like is not None and form_of(like).kind in LEAVES and to_json(data) == to_json(to_data(like)):
        return like
    data = untag(data)
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return _from_union(data, like, arguments, path)
    is_declared = isinstance(origin, type) and origin not in (Any, object) and origin.__module__ != "collections.abc"
    if not is_declared and (like is None or data is None):
        return _untyped(data)
    kind = type(like) if not is_declared or (isinstance(like, dict) and issubclass(origin, dict)) else origin
    if issubclass(kind, Enum):
        if not isinstance(data, str) or data not in kind.__members__:
            raise _misfit(data, f"one of {', '.join(kind.__members__)}", path)
        return kind[data]
    if issubclass(kind, (bool, int, float, str)):
        return _scalar(data, kind, is_declared, path)
    if issubclass(kind, dict):
        return _mapping(data, like if isinstance(like, dict) else {}, arguments, path)
    if issubclass(kind, _SEQUENCES) and not hasattr(kind, "_fields"):
        return _sequence(data, kind, like, arguments, path)
    return _record(data, kind, like if isinstance(like, kind) else None, path)


def _misfit(data: Json, wanted: str, path: Steps) -> MisfitError:
    return MisfitError(f"{format_path(path)} must be {wanted}, not {json.dumps(data)[:60]}")


def _from_union(data: Json, like: Any, options: Sequence[Any], path: Steps) -> Any:
    if data is None and type(None) in options:
        return None
    *others, last = (option for option in options if option is not type(None))
    for option in others:
        with suppress(MisfitError):
            return from_data(data, like, option, path)
    return from_data(data, like, last, path)


def _untyped(data: Json) -> Any:
    data = untag(data)
    if isinstance(data, list):
        return [_untyped(item) for item in data]
    return _mapping(data, {}, (), ()) if isinstance(data, dict) else data


def _scalar(data: Json, kind: type, is_declared: bool, path: Steps) -> Any:
    base = next(base for base in _WANTED if issubclass(kind, base))
    if base is int and type(data) is float:
        # `SPEED = 5` does not say that it cannot be 5.5.
        if data.is_integer() or not is_declared:
            return kind(data) if data.is_integer() else data
    elif type(data) is base or (base is float and type(data) is int):
        return kind(data)
    raise _misfit(data, _WANTED[base if is_declared or base is not int else float], path)


def _sequence(data: Json, kind: type, like: Any, hints: Sequence[Any], path: Steps) -> Any:
    if not isinstance(data, list):
        raise _misfit(data, "a list", path)
    old = list(form_of(like).open(like)) if isinstance(like, _SEQUENCES) else []
    hints = [hint for hint in hints if hint is not ...] or [Any]
    items = []
    for index, item in enumerate(data):
        model = old[min(index, len(old) - 1)] if old else None
        items.append(from_data(item, model, hints[min(index, len(hints) - 1)], (*path, index)))
    return deque(items, like.maxlen) if isinstance(like, deque) else kind(items)


def _mapping(data: Json, like: dict[Any, Any], hints: Sequence[Any], path: Steps) -> Any:
    if not isinstance(data, dict):
        raise _misfit(data, "an object", path)
    key_hint, item_hint = hints if len(hints) == 2 else (Any, Any)
    entries = next(iter(data.values())) if list(data) in (["$map"], ["$object"]) else data.items()
    result = copy.copy(like)
    result.clear()
    for name, item in entries:
        key = from_data(name, next(iter(like), None), key_hint, path)
        key = tuple(key) if isinstance(key, list) else key
        result[key] = from_data(item, like.get(key), item_hint, (*path, key))
    return result


def _record(data: Json, kind: Any, like: Any, path: Steps) -> Any:
    if not isinstance(data, dict):
        raise _misfit(data, f"an object with the fields of {kind.__name__}", path)
    old = form_of(like).open(like) if like is not None and form_of(like).kind is Kind.RECORD else {}
    hints, parts = _hints(kind), pygame_fields(kind)
    known = [*old] or [*hints, *parts]
    fields = {}
    for name, item in data.items():
        if name not in known:
            raise MisfitError(f"there is no {format_path((*path, name))}; {suggest(name, known)}")
        fields[name] = from_data(item, old.get(name), hints.get(name, Any), (*path, name))
    if like is not None:
        return _with_fields(copy.copy(like), fields)
    if not (parts or dataclasses.is_dataclass(kind) or issubclass(kind, tuple)):
        raise MisfitError(f"{format_path(path)} is a {kind.__name__}, which cannot be made from JSON")
    try:
        return kind(*(fields[name] for name in parts)) if parts else kind(**fields)
    except (TypeError, KeyError) as error:
        raise MisfitError(f"{format_path(path)} lacks a field: {error}") from error


def _hints(kind: type) -> dict[str, Any]:
    try:
        return get_type_hints(kind)
    except (NameError, TypeError):  # They name something that is imported only for a type checker.
        return {}


def _with_fields(record: Any, fields: dict[str, Any]) -> Any:
    if hasattr(record, "_replace"):
        return record._replace(**fields)
    for name, value in fields.items():
        # Plain `setattr` is refused by a frozen dataclass.
        (setattr if pygame_base(type(record)) else object.__setattr__)(record, name, value)
    return record


def edited(value: Any, steps: Sequence[str | int], data: Json, hint: Any = Any, path: Steps = ()) -> Any:
    """The value with one part replaced. It is changed in place, unless it is immutable."""
    if not steps:
        return from_data(data, value, hint, path)
    kind, open_, _ = form_of(value)
    key = MISSING if kind in LEAVES else find_key(kind, open_(value), steps[0])
    if key is MISSING:
        raise MisfitError(f"the state has no {format_path((*path, steps[0]))}")
    old = open_(value)[key]
    new = edited(old, steps[1:], data, _hints(type(value)).get(key, Any), (*path, key))
    if new is old:
        return value
    if kind is Kind.RECORD:
        return _with_fields(value, {key: new})
    if hasattr(value, "__setitem__"):
        value[key] = new
        return value
    return type(value)(new if index == key else item for index, item in enumerate(open_(value)))
