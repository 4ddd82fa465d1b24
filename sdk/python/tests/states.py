"""States that are awkward to show and to save."""

import math
import random
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

import numpy
import pygame


class Mode(Enum):
    IDLE = 1
    RUN = 2


class Rank(IntEnum):
    LOW = 1


class Walls(Flag):
    NORTH = 1
    SOUTH = 2


class Cell(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    weight: float = 1.0


class Thing:
    def __init__(self, **fields):
        vars(self).update(fields)

    @property
    def broken(self):
        raise AssertionError("a property was called")


class Slotted:
    __slots__ = ("y", "x", "unset")  # noqa: RUF023

    def __init__(self):
        self.y, self.x = 1, 2


class Coin(pygame.sprite.Sprite):
    def __init__(self, x, *groups):
        super().__init__(*groups)
        self.rect = pygame.Rect(x, 2, 3, 4)


class Bird(pygame.Rect):
    pass


def awkward():
    bird, coins = Bird(1, 2, 3, 4), pygame.sprite.Group()
    bird.fuel = 9
    world = Thing(
        numbers=[1, 1.0, True, -0.0, math.nan, -math.inf, 2**63, 2**200],
        texts=["é", "\ud800", "$x"],
        enums=[Mode.RUN, Rank.LOW, Walls.NORTH | Walls.SOUTH],
        cell=Cell(1, 2),
        slotted=Slotted(),
        stock={"iron ore": 2, "$map": 1},
        records=[{"x": 1}, {"$f64": 2}, {"@type": "text"}, {}],
        grid={(0, 1): "wall", Mode.IDLE: 3, 7: None, Item("key"): 1},
        sets=[{"b", "a", "c"}, {10, 9}, frozenset({Item("b"), Item("a")})],
        standard=[deque([1], 3), defaultdict(list, a=[1]), Counter("aab"), OrderedDict(b=1), SimpleNamespace(a=1)],
        packed=[b"ab", bytearray(b"c"), array("f", [0.5]), range(3), 1j, Fraction(1, 3), random.Random(1)],
        engine=[pygame.Vector2(1, 2), pygame.Color(1, 2, 3), bird, coins],
        arrays=[numpy.arange(4).reshape(2, 2), numpy.float32(0.5), numpy.int64(3), numpy.bool_(True)],
        coin=Coin(1, coins),
        player=Thing(x=4),
    )
    world.player.world = world
    world.enemy = Thing(target=world.player)
    return world


def linked_grid(side):
    rows = [[Thing(x=x, y=y) for x in range(side)] for y in range(side)]
    for row in rows:
        for cell in row:
            near = ((cell.x + 1, cell.y), (cell.x - 1, cell.y), (cell.x, cell.y + 1), (cell.x, cell.y - 1))
            cell.neighbours = [rows[y][x] for x, y in near if 0 <= x < side and 0 <= y < side]
    return Thing(rows=rows)


def chain(length):
    head = None
    for index in range(length):
        head = Thing(index=index, next=head)
    return head
