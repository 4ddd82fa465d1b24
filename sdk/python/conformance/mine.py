"""The port of tests/games/conformance.rs, which `.ci/conformance` compares with the original."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import tickscope
from tickscope import Input, Scene, rng, transition

ORES = ["coal", "iron ore", "gold"]


@dataclass
class Miner:
    x: float
    y: float = 0.5
    mode: str = "Idle"


@dataclass
class Spark:
    id: int
    x: float
    life: int


@dataclass
class Mine:
    miner: Miner
    sparks: list[Spark] = field(default_factory=list)
    next_id: int = 1
    stock: dict[str, int] = field(default_factory=dict)
    rolls: set[int] = field(default_factory=set)
    serial: int = 1 << 63
    luck: float = math.nan
    last_find: str | None = None


@dataclass
class Level:
    width: int = 40


@dataclass
class Tuning:
    speed: float = 0.5
    find_chance: float = 0.25


Game = tickscope.Game[Tuning, Level]


def create(game: Game) -> Mine:
    return Mine(Miner(rng("start").between(1, 9)))


def step(mine: Mine, inputs: Sequence[Input], game: Game) -> None:
    player, miner = inputs[0], mine.miner
    if player.held("blast") and mine.sparks:
        raise RuntimeError("the roof came down")
    for spark in mine.sparks:
        spark.life -= 1
    mine.sparks = [spark for spark in mine.sparks if spark.life > 0]
    if player.held("dig"):
        miner.mode = transition(miner.mode, "Dig", "dig is held")
        dig(mine, game)
    elif player.axis("walk") != 0:
        miner.mode = transition(miner.mode, "Walk", "the stick moved")
        x = miner.x + player.axis("walk") * game.tuning.speed
        miner.x = min(max(x, 0.5), game.level.width - 0.5)
    else:
        miner.mode = transition(miner.mode, "Idle", "no input")


def dig(mine: Mine, game: Game) -> None:
    x = mine.miner.x + rng("sparks").between(-1.5, 1.5)
    mine.sparks.append(Spark(mine.next_id, x, rng("sparks").int(3, 9)))
    mine.next_id += 1
    if not rng("a stream with a long name, and ü").chance(game.tuning.find_chance):
        return
    ore = ORES[rng("ore").weighted([5, 2, 1])]
    mine.stock[ore] = mine.stock.get(ore, 0) + 1
    mine.rolls.add(rng("loot table").int(1, 6))
    mine.serial += rng("serial").int(0, 5_000_000_000_000)
    mine.luck = rng("luck").float()
    mine.last_find = ore
    tickscope.event("found", ore=ore, at=game.tick, luck=mine.luck)
    if ore == "gold":
        tickscope.breakpoint("struck gold")


def draw(mine: Mine, scene: Scene, game: Game) -> None:
    width, miner = game.level.width, (mine.miner.x, mine.miner.y)
    scene.background(0x101820)
    scene.camera((width / 2, 0), (width, 10))
    scene.rect((0, 1), (width, 4), 0x604020)
    with scene.entity("miner", miner):
        scene.circle(miner, 0.5, 0xF0C040)
    for spark in mine.sparks:
        scene.line([(spark.x, 1), (spark.x, 1 - spark.life / 4)], 0.125, 0xFF8020)
    scene.polygon([(1, 1), (2, -1), (3, 1)], 0x808890)
    scene.text((width / 2, -3), 2, mine.miner.mode, 0xFFFFFF)


tickscope.serve(
    tickscope.Spec(
        name="conformance",
        create=create,
        step=step,
        draw=draw,
        buttons={"dig": ["Space"], "blast": ["B"]},
        axes={"walk": (["Left"], ["Right"])},
        unexplored=["blast"],
        level=Level(),
        tuning=Tuning(),
        ranges={"speed": (0, 2)},
    )
)
