"""Replacing a library's functions."""

from ._source import game_modules


def patch(owner: object, **replacements: object) -> None:
    """Replaces those attributes that `owner` has, also where the game has already imported them by name."""
    by_original = {}
    for name, replacement in replacements.items():
        if hasattr(owner, name):
            original = getattr(owner, name)
            by_original[id(original)] = original, replacement
            setattr(owner, name, replacement)
    for module in game_modules():
        for name, value in list(vars(module).items()):
            if id(value) in by_original:
                setattr(module, name, by_original[id(value)][1])
