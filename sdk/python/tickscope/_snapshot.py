"""A state as plain data, and back, with its classes, shared objects and cycles.

Lists, dicts with ordinary text keys, and scalars are themselves. Anything else is an object with an `@type`. Whatever
is shared or very deep goes in a table, and is `{"@ref": index}` where it belongs.

Snapshots travel in sessions, so loading one imports nothing and runs none of the game's constructors.
"""

import random
import sys
from array import array
from base64 import b64decode, b64encode
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, SimpleNamespace
from typing import Any, cast

from ._channel import Json
from ._forms import (
    PYGAME_FIELDS,
    Kind,
    attribute_reader,
    form_of,
    in_order,
    numpy_base,
    per_type,
    pygame_base,
    pygame_fields,
    slots_of,
)
from ._paths import format_path
from ._settings import MisfitError, untag
from ._source import game_modules, is_game_class
from ._streams import Stream
from ._view import Steps

_SCALARS = (type(None), bool, int, float, str)
_COLLECTIONS = (list, tuple, set, frozenset, deque, dict)
_STANDARD = (*_SCALARS, *_COLLECTIONS, defaultdict, OrderedDict, Counter, bytes, bytearray, array, range, complex)
_WITH_ATTRIBUTES = (SimpleNamespace, Fraction, Stream)
_DEEPEST = 30
_HEAP_TYPE = 1 << 9


class UnsavableError(TypeError):
    pass


def _type_name(kind: type) -> str:
    return kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"


class Types:
    """The classes that a snapshot may hold: standard ones, the game's own, and those that it is given or has held."""

    def __init__(self, given: Iterable[type], fresh_state: object) -> None:
        found = [*_STANDARD, *_WITH_ATTRIBUTES, random.Random, *given, *map(type, _reachable(fresh_state))]
        for module in game_modules():
            found += _classes_in(module)
        if pygame := sys.modules.get("pygame"):
            found += [getattr(pygame, name) for name in PYGAME_FIELDS if hasattr(pygame, name)]
            found += [pygame.sprite.Sprite, pygame.sprite.Group]
        if numpy := sys.modules.get("numpy"):
            found += [numpy.ndarray, *(numpy.dtype(code).type for code in "?bhilqBHILQefd")]
        self._by_name = {_type_name(kind): kind for kind in found if _can_save(kind)}

    def learn(self, kind: object) -> bool:
        """Notes a class that the running game holds, and says whether it can be saved."""
        if not isinstance(kind, type) or not _can_save(kind):
            return False
        self._by_name[_type_name(kind)] = kind
        return True

    def named(self, name: str) -> Any:
        if name not in self._by_name:
            raise MisfitError(f"the snapshot holds a {name}, which the game has not made yet; add it to `types`")
        return self._by_name[name]


def _classes_in(namespace: object, prefix: str = "") -> Iterator[type]:
    for value in list(vars(namespace).values()):
        if isinstance(value, type) and is_game_class(value) and value.__qualname__.startswith(prefix):
            yield value
            yield from _classes_in(value, f"{value.__qualname__}.")


@per_type
def _can_save(kind: type) -> bool:
    """Whether all that an instance holds is within reach, which it is not in most classes written in C."""
    if kind in _STANDARD or issubclass(kind, (Enum, random.Random, SimpleNamespace, Fraction, *_COLLECTIONS)):
        return True
    return bool(pygame_base(kind) or numpy_base(kind)) or all(map(_is_written_in_python, kind.__mro__[:-1]))


def _is_written_in_python(kind: type) -> bool:
    return bool(kind.__flags__ & _HEAP_TYPE) and not isinstance(vars(kind).get("__new__"), BuiltinFunctionType)


def _is_mutable(value: object) -> bool:
    immutable = isinstance(value, (*_SCALARS, tuple, frozenset, bytes, range, complex, Enum))
    return not immutable and numpy_base(type(value)) != "generic"


def _items(value: object) -> list[Any] | None:
    """What a collection holds. A dict's keys and values take turns."""
    if isinstance(value, dict):
        return [part for entry in value.items() for part in entry]
    if isinstance(value, (set, frozenset)):
        return in_order(value)
    return list(value) if isinstance(value, _COLLECTIONS) else None


def _attributes(value: object) -> dict[str, Any]:
    if isinstance(value, Enum) or form_of(value).kind is Kind.CODE:
        return {}
    return attribute_reader(type(value))(value)


def _reachable(root: object) -> Iterator[object]:
    """Each value once for every place that holds it."""
    seen, waiting = set(), [root]
    while waiting:
        value = waiting.pop()
        if type(value) not in _SCALARS:
            yield value
            if id(value) not in seen or not _is_mutable(value):
                seen.add(id(value))
                waiting += [*(_items(value) or ()), *_attributes(value).values()]


def save(state: object, types: Types) -> Json:
    return _Saver(state, types).save()


def load(data: Json, types: Types) -> Any:
    try:
        return _Loader(data, types).load()
    except MisfitError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise MisfitError(f"the snapshot does not fit the game: {error}") from error


class _Saver:
    def __init__(self, state: object, types: Types) -> None:
        self._state = state
        self._types = types
        self._places = Counter(map(id, _reachable(state)))
        self._indices: dict[int, int] = {}
        self._tabled: list[tuple[object, Steps]] = []

    def save(self) -> Json:
        root = self._value(self._state, (), 0)
        # The list grows meanwhile.
        table = [self._contents(value, path, 0) for value, path in self._tabled]
        return {"@root": root, "@table": table} if table else root

    def _value(self, value: object, path: Steps, depth: int) -> Json:
        if type(value) in _SCALARS:
            return self._scalar(value)
        if (self._places[id(value)] > 1 or depth > _DEEPEST) and _is_mutable(value):
            if id(value) not in self._indices:
                self._indices[id(value)] = len(self._tabled)
                self._tabled.append((value, path[:_DEEPEST]))
            return {"@ref": self._indices[id(value)]}
        return self._contents(value, path, depth + 1)

    def _scalar(self, value: object) -> Json:
        shown = form_of(value).open(value)
        if isinstance(value, str) and shown != value:
            return {"@type": "str", "@value": b64encode(value.encode(errors="surrogatepass")).decode()}
        return {"@type": "int", "@value": shown} if isinstance(value, int) and isinstance(shown, str) else shown

    def _contents(self, value: Any, path: Steps, depth: int) -> Json:
        kind = type(value)
        if kind is list:
            return [self._value(item, (*path, index), depth) for index, item in enumerate(value)]
        if kind is dict and all(type(key) is str and key.isprintable() and key[:1] not in "@$" for key in value):
            return self._fields(value, path, depth)
        if not self._types.learn(kind):
            raise _unsavable(value, path)
        data = {"@type": _type_name(kind)}
        if (inner := self._inner_value(value, path)) is not None:
            data["@value"] = self._value(inner, path, depth)
        if (items := _items(value)) is not None:
            steps = [key for key in value for _ in "kv"] if isinstance(value, dict) else range(len(items))
            saved: Json = [self._value(item, (*path, step), depth) for step, item in zip(steps, items, strict=True)]
            data["@items"] = saved
        return data | self._fields(_attributes(value), path, depth)

    def _fields(self, fields: dict[str, Any], path: Steps, depth: int) -> dict[str, Json]:
        return {name: self._value(item, (*path, name), depth) for name, item in fields.items()}

    def _inner_value(self, value: Any, path: Steps) -> object:
        """What a value holds besides items and attributes."""
        if isinstance(value, Enum):
            return value.name if value.name in type(value).__members__ else value.value
        if isinstance(value, deque):
            return value.maxlen
        if isinstance(value, defaultdict) and (factory := value.default_factory):
            if not self._types.learn(factory):
                raise _unsavable(factory, (*path, "default_factory"))
            return _type_name(cast("type", factory))
        if isinstance(value, random.Random):
            return list(value.getstate()[1])
        if isinstance(value, (bytes, bytearray)):
            return b64encode(value).decode()
        if isinstance(value, array):
            return [value.typecode, value.tolist()]
        if isinstance(value, range):
            return [value.start, value.stop, value.step]
        if isinstance(value, complex):
            return [value.real, value.imag]
        if numpy_base(type(value)):
            if value.dtype.kind not in "biufc":
                raise _unsavable(value, path)
            return [value.dtype.str, list(value.shape), b64encode(value.tobytes()).decode()]
        return list(value) if pygame_fields(type(value)) else None


def _unsavable(value: object, path: Steps) -> UnsavableError:
    return UnsavableError(
        f"{format_path(path)} is a {type(value).__name__}, which cannot be saved: keep it out of the state, "
        "or make the game replay-only with `restore=False`"
    )


class _Loader:
    def __init__(self, data: Json, types: Types) -> None:
        whole = data if isinstance(data, dict) and "@table" in data else {"@root": data, "@table": []}
        self._root = whole["@root"]
        self._types = types
        self._hashing: list[Callable[[], object]] = []
        self._table = [self._empty(entry) for entry in whole["@table"]]
        self._unfilled = dict(enumerate(whole["@table"]))

    def load(self) -> Any:
        root = self._value(self._root)
        self._fill_table()
        # Sets and dicts come last, since a member's hash may depend on its fields.
        for insert in self._hashing:
            insert()
        return root

    def _fill_table(self) -> None:
        while self._unfilled:
            index, entry = self._unfilled.popitem()
            self._fill(self._table[index], entry)

    def _value(self, data: Json) -> Any:
        data = untag(data)
        if not isinstance(data, (list, dict)):
            return data
        if isinstance(data, dict) and "@ref" in data:
            return self._table[data["@ref"]]
        value = self._empty(data)
        self._fill(value, data)
        return value

    def _empty(self, data: Json) -> Any:
        """A value without its attributes, and without its items unless it is immutable."""
        if isinstance(data, list) or "@type" not in data:
            return type(data)()
        kind, inner = self._types.named(data["@type"]), data.get("@value")
        if issubclass(kind, Enum):
            return kind[inner] if isinstance(inner, str) else kind(inner)
        if issubclass(kind, tuple):
            return tuple.__new__(kind, map(self._value, data["@items"]))
        if issubclass(kind, frozenset):
            self._fill_table()
            return frozenset.__new__(kind, map(self._value, data["@items"]))
        if kind is str or kind is int:
            return b64decode(inner).decode(errors="surrogatepass") if kind is str else int(inner, 16)
        if kind is bytes or kind is bytearray:
            return kind(b64decode(inner))
        if kind in (array, range, complex):
            return kind(*self._value(inner))
        if base := numpy_base(kind):
            dtype, shape, contents = inner
            loaded = sys.modules["numpy"].frombuffer(b64decode(contents), dtype).reshape(shape).copy()
            return loaded if base == "ndarray" else loaded[()]
        return self._empty_instance(kind, inner)

    def _empty_instance(self, kind: Any, inner: Json) -> Any:
        native: Any = next(base for base in kind.__mro__ if not _is_written_in_python(base))
        is_pygame_value = bool(pygame_fields(kind))
        value = native.__new__(kind, *self._value(inner)) if is_pygame_value else native.__new__(kind)
        if is_pygame_value:
            native.__init__(value, *self._value(inner))
        elif isinstance(value, deque):
            deque.__init__(value, (), inner)
        elif isinstance(value, defaultdict) and inner:
            value.default_factory = self._types.named(inner)
        elif isinstance(value, random.Random):
            value.setstate((random.Random.VERSION, tuple(inner), None))
        return value

    def _fill(self, value: Any, data: Json) -> None:
        if isinstance(data, list):
            value.extend(map(self._value, data))
            return
        fields = {name: self._value(item) for name, item in data.items() if not name.startswith("@")}
        if "@type" not in data:
            value.update(fields)
            return
        if not isinstance(value, (tuple, frozenset)) and "@items" in data:
            self._add_items(value, [self._value(item) for item in data["@items"]])
        slots = slots_of(type(value))
        for name, item in fields.items():
            if name in slots:
                slots[name].__set__(value, item)
            elif _is_mutable(value) or isinstance(value, tuple):
                vars(value)[name] = item

    def _add_items(self, value: Any, items: list[Any]) -> None:
        if isinstance(value, dict):
            base = OrderedDict if isinstance(value, OrderedDict) else dict
            self._hashing.append(lambda: base.update(value, zip(items[::2], items[1::2], strict=True)))
        elif isinstance(value, set):
            self._hashing.append(lambda: value.update(items))
        else:
            value.extend(items)
