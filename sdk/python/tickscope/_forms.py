"""How the debugger sees each type of value, one level deep. Views, columns and edits all go by this."""

import dataclasses
import math
import os
from array import array
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, Flag, auto
from functools import cache, partial
from operator import attrgetter
from pathlib import PurePath
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple, TypeVar

from ._channel import Json
from ._source import PROJECT, is_game_class

T = TypeVar("T")


class Kind(Enum):
    SCALAR = auto()
    """Opens to its JSON."""
    OPAQUE = auto()
    """An engine's object. Opens to a text such as `<Surface>`."""
    CODE = auto()
    """As an opaque value, but left out of a record."""
    RECORD = auto()
    """Opens to a dict of its fields."""
    LIST = auto()
    """Opens to a sequence."""
    MAP = auto()
    """Opens to a mapping."""


class Form(NamedTuple):
    kind: Kind
    open: Callable[[Any], Any]
    has_identity: bool = False
    """Whether it matters that two places hold the same one. It does not for a tuple."""


LEAVES = (Kind.SCALAR, Kind.OPAQUE, Kind.CODE)

PYGAME_FIELDS = {
    "Rect": ("x", "y", "w", "h"),
    "FRect": ("x", "y", "w", "h"),
    "Vector2": ("x", "y"),
    "Vector3": ("x", "y", "z"),
    "Color": ("r", "g", "b", "a"),
}

_CODE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, partial, staticmethod, type)
_FOLDER = str(PROJECT)
_SPRITE_FIELDS = {"_Sprite__image": "image", "_Sprite__rect": "rect"}
_GROUP_WORKINGS = {"spritedict", "lostsprites", "_spritelayers", "_spritelist", "_use_update", "_GroupSingle__sprite"}


def per_type(function: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, with a signature that type checkers accept classes for."""
    return cache(function)


def form_of(value: object) -> Form:
    return _form_of_type(type(value))


@per_type
def _form_of_type(kind: type) -> Form:
    if scalar := _scalar(kind):
        return Form(Kind.SCALAR, scalar)
    if issubclass(kind, _CODE):
        return Form(Kind.CODE, lambda _: "<function>")
    if form := _pygame_form(kind) or _numpy_form(kind) or _collection_form(kind):
        return form
    if is_game_class(kind) or dataclasses.is_dataclass(kind) or issubclass(kind, SimpleNamespace):
        return Form(Kind.RECORD, attribute_reader(kind), True)
    # A library's object may hold addresses, handles and times, which differ in every process.
    return Form(Kind.OPAQUE, lambda _: f"<{kind.__name__}>")


def _scalar(kind: type) -> Callable[[Any], Json] | None:
    if kind is bool or kind is type(None):
        return _itself
    if issubclass(kind, Enum):
        return _enum_name
    if issubclass(kind, int):
        return _integer
    if issubclass(kind, float):
        return _float
    if issubclass(kind, str):
        return _text
    if issubclass(kind, PurePath):
        return lambda path: _text(str(path))
    if kind in (complex, range) or kind.__module__ in ("fractions", "decimal", "datetime"):
        return str
    return None


def _collection_form(kind: type) -> Form | None:
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return Form(Kind.RECORD, lambda value: dict(zip(value._fields, value, strict=True)))
    if issubclass(kind, (tuple, bytes)):
        return Form(Kind.LIST, _itself)
    if issubclass(kind, (list, deque, bytearray, array)):
        return Form(Kind.LIST, _itself, True)
    if issubclass(kind, (set, frozenset)):
        return Form(Kind.LIST, in_order, issubclass(kind, set))
    if issubclass(kind, (dict, MappingProxyType)):
        return Form(Kind.MAP, _itself, True)
    if issubclass(kind, (type({}.keys()), type({}.values()), type({}.items()))):
        return Form(Kind.LIST, list)
    return None


@per_type
def pygame_base(kind: type) -> str | None:
    """The name of the pygame class that this is or extends, of those that have a form."""
    for base in kind.__mro__:
        if base.__module__.startswith("pygame") and base.__name__ in (*PYGAME_FIELDS, "Sprite", "AbstractGroup"):
            return base.__name__
    return None


def pygame_fields(kind: type) -> tuple[str, ...]:
    """The parts of a rectangle, a vector or a colour, in the order in which it is made from them."""
    return PYGAME_FIELDS.get(pygame_base(kind) or "", ())


def _pygame_form(kind: type) -> Form | None:
    base, attributes = pygame_base(kind), attribute_reader(kind)

    def sprite(value: Any) -> dict[str, Any]:
        own = attributes(value).items()
        return {"class": kind.__name__} | {_SPRITE_FIELDS.get(name, name): v for name, v in own if name != "_Sprite__g"}

    def group(value: Any) -> dict[str, Any]:
        own = attributes(value).items()
        return {"sprites": list(value.spritedict)} | {name: v for name, v in own if name not in _GROUP_WORKINGS}

    if base is None:
        return None
    if base == "Sprite":
        return Form(Kind.RECORD, sprite, True)
    if base == "AbstractGroup":
        return Form(Kind.RECORD, group, True) if is_game_class(kind) else Form(Kind.LIST, list, True)
    names, read = PYGAME_FIELDS[base], attrgetter(*PYGAME_FIELDS[base])
    return Form(Kind.RECORD, lambda v: dict(zip(names, read(v), strict=True)) | attributes(v), is_game_class(kind))


@per_type
def numpy_base(kind: type) -> str | None:
    names = (base.__name__ for base in kind.__mro__ if base.__module__ == "numpy")
    return next((name for name in names if name in ("ndarray", "generic")), None)


def _numpy_form(kind: type) -> Form | None:
    def scalar(value: Any) -> Json:
        item = value.item()
        return (_scalar(type(item)) or str)(item)

    base = numpy_base(kind)
    if base == "ndarray":
        return Form(Kind.LIST, lambda value: value.tolist() if value.ndim else [value.item()], True)
    return Form(Kind.SCALAR, scalar) if base else None


@per_type
def attribute_reader(kind: type) -> Callable[[Any], dict[str, Any]]:
    """Reads what an instance stores, without running its properties or its `__getattr__`."""
    slots = slots_of(kind)

    def read_dict(value: object) -> Any:
        return object.__getattribute__(value, "__dict__")

    def read_all(value: object) -> dict[str, Any]:
        found = {}
        for name, slot in slots.items():
            with suppress(AttributeError):
                found[name] = slot.__get__(value)
        return found | read_dict(value) if kind.__dictoffset__ else found

    return read_dict if kind.__dictoffset__ and not slots else read_all


@per_type
def slots_of(kind: type) -> dict[str, MemberDescriptorType]:
    slots: dict[str, MemberDescriptorType] = {}
    for base in reversed(kind.__mro__):
        declared = vars(base).get("__slots__")
        if declared is not None:
            members = {name: slot for name, slot in vars(base).items() if isinstance(slot, MemberDescriptorType)}
            # A class keeps them sorted by name.
            slots |= {name: members[name] for name in declared if name in members} | members
    return slots


def in_order(members: Iterable[Any]) -> list[Any]:
    """A set's members in an order that is the same in every process."""
    return sorted(members, key=_sort_key)


def _sort_key(value: object, depth: int = 3) -> tuple[Any, ...]:
    if isinstance(value, (int, float)) and not isinstance(value, Enum) and value == value:
        return 0, value
    kind, open_, _ = form_of(value)
    if kind in LEAVES:
        return 1, str(open_(value))
    if depth == 0:
        return (2,)
    opened = open_(value)
    return 3, [_sort_key(part, depth - 1) for part in (opened if kind is Kind.LIST else opened.values())]


def valid_text(text: str) -> str:
    """Text that UTF-8 can hold: a lone surrogate is spelled out."""
    return str.__str__(text) if text.isascii() else text.encode(errors="backslashreplace").decode()


def _text(text: str) -> str:
    """A path in the project's folder is given from there, so that it is the same wherever the folder is."""
    if text.startswith(_FOLDER) and text[len(_FOLDER) : len(_FOLDER) + 1] in ("", os.sep):
        text = "." + text.removeprefix(_FOLDER).replace(os.sep, "/")
    return valid_text(text)


def _itself(value: Any) -> Any:
    return value


def _enum_name(member: Enum) -> str:
    if isinstance(member, Flag):
        # Python 3.10 has no name for several flags together.
        return "|".join(name for name, flag in type(member).__members__.items() if flag.value and flag in member)
    return member.name


def _integer(value: int) -> Json:
    if -(2**63) <= value < 2**63:
        return int(value)
    return {"$int": str(int(value))} if -(2**127) <= value < 2**127 else hex(value)


def _float(value: float) -> Json:
    if math.isfinite(value):
        return float(value)
    return {"$f64": "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"}
