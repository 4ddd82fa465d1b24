"""Replacing a library's functions."""

from types import BuiltinFunctionType, FunctionType
from typing import Any, cast

from ._source import game_modules


def patch(owner: object, **replacements: object) -> None:
    """Replaces those attributes that `owner` has, also where the game has already imported them by name."""
    by_original = {}
    for name, replacement in replacements.items():
        if hasattr(owner, name):
            original = getattr(owner, name)
            # A built-in function does not become a method when a class holds it, so neither may its replacement.
            is_unbound = isinstance(original, BuiltinFunctionType) and isinstance(replacement, FunctionType)
            setattr(owner, name, staticmethod(cast("Any", replacement)) if is_unbound else replacement)
            by_original[id(original)] = original, getattr(owner, name)
    for module in game_modules():
        for name, value in list(vars(module).items()):
            if id(value) in by_original:
                setattr(module, name, by_original[id(value)][1])
