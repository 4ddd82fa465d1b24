"""Sets of sprites, in the same order in every process."""

from itertools import count
from typing import Any

import pygame

_births: dict[int, int] = {}
_counter = count()


def order_sprite_sets() -> None:
    """A group keeps its sprites in the order of their adding, but a set goes by their addresses.

    Games keep sets of sprites, and pygame keeps a set of each sprite's groups. So both are hashed by birth instead.
    """
    _hash_by_birth(pygame.sprite.Sprite)
    _hash_by_birth(pygame.sprite.AbstractGroup)


def _hash_by_birth(base: Any) -> None:
    def new(kind: Any, /, *_: object, **__: object) -> Any:
        instance = super(base, kind).__new__(kind)
        _births[id(instance)] = next(_counter)
        return instance

    def hash_of(instance: object) -> int:
        # One that is older than the adapter may already be in a dict, under its usual hash.
        return _births[id(instance)] if id(instance) in _births else object.__hash__(instance)

    base.__new__ = staticmethod(new)
    base.__hash__ = hash_of
