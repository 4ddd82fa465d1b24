import json
import logging
from collections import defaultdict

import pygame
import pytest
from states import Item, Mode, Thing, awkward, chain, linked_grid

from tickscope._settings import MisfitError
from tickscope._snapshot import Types, UnsavableError, load, save
from tickscope._view import Viewer

TYPES = Types((), None)


def restored(state):
    return load(json.loads(json.dumps(save(state, TYPES), allow_nan=False)), TYPES)


def test_awkward_values_come_back():
    state = awkward()
    copy = restored(state)
    assert json.dumps(Viewer().show(copy)) == json.dumps(Viewer().show(state))
    for field in ("texts", "enums", "cell", "grid", "sets", "standard", "records"):
        assert getattr(copy, field) == getattr(state, field)
    for field in ("standard", "packed", "engine", "arrays", "enums"):
        assert list(map(type, getattr(copy, field))) == list(map(type, getattr(state, field)))
    assert copy.enums[0] is Mode.RUN
    assert copy.numbers[-1] == 2**200
    assert (copy.standard[0].maxlen, copy.standard[1]["new"]) == (3, [])
    assert copy.packed[-1].random() == state.packed[-1].random()


def test_shared_objects_and_cycles_come_back():
    copy = restored(awkward())
    assert copy.enemy.target is copy.player
    assert copy.player.world is copy
    copy.coin.kill()
    assert len(copy.engine[3]) == 0


def test_a_shared_value_can_be_a_key():
    item = Item("key")
    copy = restored([item, {item: 1}, {item}, frozenset({item})])
    assert copy == [item, {item: 1}, {item}, frozenset({item})]


def test_a_plain_tree_is_saved_as_its_view():
    state = {"ball": {"y": 1.0, "hits": [1, None, "two"]}}
    assert save(state, TYPES) == Viewer().show(state)


def test_deep_graphs_stay_shallow():
    assert restored(chain(5000)).next.next.index == 4997
    grid = restored(linked_grid(30))
    assert grid.rows[5][5].neighbours[0] is grid.rows[5][6]


@pytest.mark.parametrize("value", [lambda: 1, pygame.Surface((1, 1)), iter([]), defaultdict(lambda: 0)])
def test_what_cannot_be_saved_is_named(value):
    with pytest.raises(UnsavableError, match=r"units\[0\]\.brain.*restore=False"):
        save({"units": [Thing(brain=value)]}, TYPES)


def test_a_library_class_loads_where_it_was_given_or_has_been_saved():
    saver = Types((), None)
    data = save(logging.Filter("a"), saver)
    assert load(data, saver).name == load(data, Types([logging.Filter], None)).name == "a"
    with pytest.raises(MisfitError, match=r"logging\.Filter.*add it to `types`"):
        load(data, Types((), None))


@pytest.mark.parametrize("data", [{"@type": "subprocess.Popen"}, {"@ref": 4}, {"@type": "states.Mode", "@value": "X"}])
def test_a_snapshot_that_does_not_fit_is_refused(data):
    with pytest.raises(MisfitError):
        load(data, TYPES)
