from dataclasses import dataclass, field

import pygame
import pytest
from states import Cell, Item, Mode, awkward

from tickscope._paths import parse_path
from tickscope._settings import MisfitError, edited, from_data, to_data


@dataclass(frozen=True)
class Level:
    gravity: float = 1.0
    lives: int = 3
    mode: Mode = Mode.IDLE
    start: Cell = field(default_factory=lambda: Cell(0, 0))
    items: list[Item] = field(default_factory=list)
    prices: dict[str, float] = field(default_factory=dict)
    door: pygame.Rect | None = None


def test_a_level_comes_back_with_its_types():
    level = Level(2.5, 1, Mode.RUN, Cell(1, 2), [Item("key")], {"key": 2.0}, pygame.Rect(1, 2, 3, 4))
    assert to_data(level)["prices"] == {"key": 2.0}
    assert from_data(to_data(level), Level()) == level


def test_a_whole_number_becomes_a_float_where_one_is_expected():
    assert repr(from_data({"gravity": 2}, Level()).gravity) == "2.0"
    assert (
        repr(from_data({"speed": 2, "size": [1, 2]}, {"speed": 0.5, "size": (0, 0)}))
        == "{'speed': 2.0, 'size': (1, 2)}"
    )


def test_an_undeclared_integer_may_become_a_fraction():
    assert from_data({"speed": 5.5}, {"speed": 5}) == {"speed": 5.5}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"gravty": 1}, "there is no gravty; did you mean 'gravity'"),
        ({"lives": 1.5}, "lives must be a whole number, not 1.5"),
        ({"lives": True}, "lives must be a whole number, not true"),
        ({"mode": "FLY"}, "mode must be one of IDLE, RUN"),
        ({"items": [{"weight": 1}]}, r"items\[0\] lacks a field"),
    ],
)
def test_a_misfit_is_named(data, message):
    with pytest.raises(MisfitError, match=message):
        from_data(data, Level())


def test_edits_keep_types_and_sharing():
    state = awkward()
    changes = {"enemy.target.x": 7, "cell.row": 5, 'stock["iron ore"]': 0, "enums[0]": "IDLE", "coin.rect.x": 8}
    for path, value in changes.items():
        assert edited(state, parse_path(path), value) is state
    assert (state.player.x, state.cell, state.stock["iron ore"]) == (7, Cell(5, 2), 0)
    assert (state.enums[0], state.coin.rect.x) == (Mode.IDLE, 8)
    with pytest.raises(MisfitError, match=r"the state has no player\.z"):
        edited(state, parse_path("player.z"), 1)
