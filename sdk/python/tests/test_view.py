import json
import struct
from base64 import b64decode

import pygame
import pytest
from states import Thing, awkward, chain, linked_grid

from tickscope._column import Column
from tickscope._source import PROJECT
from tickscope._view import Viewer

VIEW = Viewer().show(awkward())
RECT = {"x": 1, "y": 2, "w": 3, "h": 4}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("texts", ["é", "\\ud800", "$x"]),
        ("enums", ["RUN", "LOW", "NORTH|SOUTH"]),
        ("cell", {"row": 1, "column": 2}),
        ("slotted", {"y": 1, "x": 2}),
        ("stock", {"$map": [["iron ore", 2], ["$map", 1]]}),
        ("records", [{"x": 1}, {"$object": [["$f64", 2]]}, {"@type": "text"}, {}]),
        ("grid", {"$map": [[[0, 1], "wall"], ["IDLE", 3], [7, None], [{"name": "key", "weight": 1.0}, 1]]}),
        ("sets", [["a", "b", "c"], [9, 10], [{"name": "a", "weight": 1.0}, {"name": "b", "weight": 1.0}]]),
        ("standard", [[1], {"a": [1]}, {"a": 2, "b": 1}, {"b": 1}, {"a": 1}]),
        ("packed", [[97, 98], [99], [0.5], "range(0, 3)", "1j", "1/3", "<Random>"]),
        ("arrays", [[[0, 1], [2, 3]], 0.5, 3, True]),
        ("player", {"x": 4, "world": "→ state"}),
        ("enemy", {"target": {"x": 4, "world": "→ state"}}),
    ],
)
def test_values(field, expected):
    assert json.dumps(VIEW[field]) == json.dumps(expected)


def test_numbers_keep_their_kind():
    tagged = [{"$f64": "NaN"}, {"$f64": "-Infinity"}, {"$int": str(2**63)}, hex(2**200)]
    assert json.dumps(VIEW["numbers"]) == json.dumps([1, 1.0, True, -0.0, *tagged])


def test_pygame_values():
    vector, color, bird, (coin,) = VIEW["engine"]
    assert (vector, color, bird) == ({"x": 1, "y": 2}, {"r": 1, "g": 2, "b": 3, "a": 255}, RECT | {"fuel": 9})
    assert (coin["class"], coin["rect"]) == ("Coin", RECT)


def test_nothing_of_this_process_is_shown():
    state = Thing(image=pygame.Surface((1, 1)), think=lambda: 1, calls=[print], file=str(PROJECT / "art" / "a.png"))
    assert Viewer().show(state) == {"image": "<Surface>", "calls": ["<function>"], "file": "./art/a.png"}


def test_a_linked_grid_shows_each_cell_once():
    viewer = Viewer()
    view = viewer.show(linked_grid(30))
    assert view["rows"][0][0]["neighbours"] == ["→ rows[0][1]", "→ rows[1][0]"]
    (warning,) = viewer.new_warnings()
    assert "rows[0][0]" in warning
    assert "`view`" in warning


def test_a_long_chain_is_cut():
    assert '"…"' in json.dumps(Viewer().show(chain(5000)), ensure_ascii=False)


def test_a_map_of_shared_tiles_is_not_a_tangle():
    grass, viewer = Thing(cost=1, solid=False), Viewer()
    assert viewer.show([[grass] * 200 for _ in range(200)])[199][199] == {"cost": 1, "solid": False}


def test_a_set_of_objects_is_warned_of():
    viewer = Viewer()
    assert viewer.show({"units": {Thing(x=2), Thing(x=1)}}) == {"units": [{"x": 1}, {"x": 2}]}
    assert "units is a set of objects" in viewer.new_warnings()[0]


def cells(steps, *states):
    column = Column(steps, Viewer())
    for state in states:
        column.gather(state)
    ((kind, data),) = column.result(len(states)).items()
    if kind == "values":
        return data
    return [[int(value) if kind == "int" else value] for (value,) in struct.iter_unpack("<d", b64decode(data))]


def paths(view, steps=()):
    yield steps, view
    entries = enumerate(view) if isinstance(view, list) else view.items() if isinstance(view, dict) else ()
    if isinstance(view, dict) and len(view) == 1 and next(iter(view)).startswith("$"):
        entries = view.get("$map") or view.get("$object") or ()
    for step, part in entries:
        if isinstance(step, (str, int)):
            yield from paths(part, (*steps, step))


def test_every_column_agrees_with_the_view():
    state = awkward()
    for steps, expected in paths(VIEW):
        assert json.dumps(cells(steps, state)) == json.dumps([[expected]]), steps


@pytest.mark.parametrize("steps", [["nothing"], ["broken"], ["player", "world", "cell"], ["texts", 3], ["texts", 0, 0]])
def test_a_path_that_the_view_lacks_leads_nowhere(steps):
    assert cells(steps, awkward()) == [[]]


def test_a_column_of_mixed_numbers_keeps_their_kinds():
    assert json.dumps(cells([0], [1], [1.0], [True], [2**60])) == json.dumps([[1], [1.0], [True], [2**60]])
