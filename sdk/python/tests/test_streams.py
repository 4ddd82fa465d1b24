import pytest
import xxhash

from tickscope import rng
from tickscope._context import Context, entered
from tickscope._xxh3 import xxh3


@pytest.mark.parametrize("seed", [0, 1, 0x0123456789ABCDEF, 2**64 - 1])
def test_xxh3_agrees_with_the_reference(seed):
    for length in range(129):
        data = bytes((index * 89 + length) % 256 for index in range(length))
        assert xxh3(data, seed) == xxhash.xxh3_64_intdigest(data, seed)


@pytest.mark.parametrize(
    ("name", "seed", "first"),
    [("ore", 1, 484820555), ("loot table", 2**64 - 1, 1777105933), ("a stream with a long name", 7, 769486799)],
)
def test_a_stream_starts_as_the_protocol_says(name, seed, first):
    with entered(context := Context(seed)):
        rng(name).float()
    assert context.streams == {name: first}


def test_draws_cover_what_was_asked_for_and_no_more():
    stream, cards = rng("test"), list(range(20))
    assert {stream.int(-1, 2) for _ in range(200)} == {-1, 0, 1, 2}
    assert {stream.weighted([1, 0, -3, 2]) for _ in range(200)} == {0, 3}
    assert {stream.choice("ab") for _ in range(200)} == {"a", "b"}
    stream.shuffle(cards)
    assert cards != sorted(cards) == list(range(20))


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="lower end first"):
        rng("test").int(6, 1)
    with pytest.raises(ValueError, match="positive weight"):
        rng("test").weighted([0])
    with pytest.raises(ValueError, match="128 bytes"):
        rng("x" * 129)


ROUTED = """
    import random
    from random import randint, uniform
    import tickscope

    tickscope.route_random()

    def step(state, inputs, game):
        state["drawn"] = draw()

    tickscope.serve(tickscope.Spec(name="dice", create=lambda game: {}, step=step))
"""


def test_random_is_logged_as_it_was_asked_for(project):
    draw = """
        def draw():
            randint(1, 12 / 2), uniform(2, 3), random.random(), random.choice("abc"), random.choices("ab", [3, 1])
    """
    draws = project.started(draw, ROUTED).run(1, log=True)["logs"][0]["draws"]
    assert [draw["asked"] for draw in draws] == [
        {"integer": ["1", "6"]},
        {"uniform": [2, 3]},
        {"uniform": [0, 1]},
        {"integer": ["0", "2"]},
        {"weighted": [3, 1]},
    ]
    assert {(draw["stream"], *draw["site"]) for draw in draws} == {("random", "game.py", 2, 1)}


def test_a_seed_repeats_and_no_seed_follows_the_run(project):
    draw = """
        def draw():
            random.seed("cave")
            seeded = random.random()
            random.seed()
            return [seeded, random.gauss(0, 1), random.Random().random(), random.sample(range(99), 3)]
    """
    child = project.started(draw, ROUTED)
    first, second = views = child.run(2, view=True)["views"]
    assert [a == b for a, b in zip(first["drawn"], second["drawn"], strict=True)] == [True, False, False, False]
    child.create()
    assert child.run(2, view=True)["views"] == views
