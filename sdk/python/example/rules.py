"""The game's state, and how a tick changes it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import tickscope
from tickscope import Input, event, rng, transition, visual

WIDTH, HEIGHT = 960, 640
HIVE_X, HIVE_Y, HIVE_RADIUS = WIDTH / 2, HEIGHT / 2, 62
DRINKING_RADIUS = HIVE_RADIUS + 12
STING_REACH = 22
FULL_HONEY = 19
WAVES = 3
TICKS_TO_DRINK = 150
TICKS_TO_RESTART = 180


@dataclass
class Tuning:
    bee_speed: float = 4.0
    reload: int = 9
    wasp_speed: float = 0.9
    wasps_in_wave: int = 14
    hornet_chance: float = 0.2


Game = tickscope.Game[Tuning, None]


class Phase(Enum):
    Playing = auto()
    Won = auto()
    Lost = auto()


class Mood(Enum):
    Raiding = auto()
    Drinking = auto()
    Fleeing = auto()


@dataclass
class Body:
    x: float
    y: float
    dx: float
    dy: float
    """With `dx`, the way it faces."""

    def move(self, distance: float) -> None:
        self.x += self.dx * distance
        self.y += self.dy * distance

    def face(self, dx: float, dy: float) -> None:
        if length := math.sqrt(dx * dx + dy * dy):
            self.dx, self.dy = dx / length, dy / length

    def is_within(self, distance: float, x: float, y: float) -> bool:
        return (self.x - x) ** 2 + (self.y - y) ** 2 < distance**2

    def is_outside(self, margin: float) -> bool:
        return not (-margin < self.x < WIDTH + margin and -margin < self.y < HEIGHT + margin)


@dataclass
class Wasp(Body):
    id: int
    health: int
    is_hornet: bool
    mood: Mood = Mood.Raiding
    drunk: int = 0


@dataclass
class Meadow:
    bee: Body = field(default_factory=lambda: Body(HIVE_X, HIVE_Y + 130, 0.0, -1.0))
    wasps: list[Wasp] = field(default_factory=list)
    stings: list[Body] = field(default_factory=list)
    phase: Phase = Phase.Playing
    honey: int = FULL_HONEY
    score: int = 0
    wave: int = 0
    next_id: int = 1
    reloading: int = 0
    ticks_over: int = 0


def create(game: Game) -> Meadow:
    return Meadow()


def step(meadow: Meadow, inputs: Sequence[Input], game: Game) -> None:
    if meadow.phase is not Phase.Playing:
        meadow.ticks_over += 1
        if meadow.ticks_over == TICKS_TO_RESTART:
            restart(meadow)
        return
    fly_bee(meadow, inputs[0], game.tuning)
    for wasp in meadow.wasps:
        fly_wasp(meadow, wasp, game.tuning)
    fly_stings(meadow)
    if visual.enabled():
        log_aims(meadow)
    meadow.wasps = [wasp for wasp in meadow.wasps if wasp.health > 0 and not has_escaped(wasp)]
    if meadow.honey == 0 and not any(wasp.mood is Mood.Fleeing for wasp in meadow.wasps):
        meadow.phase = transition(meadow.phase, Phase.Lost, "the honey is gone")
    elif not meadow.wasps and meadow.wave == WAVES:
        meadow.phase = transition(meadow.phase, Phase.Won, "the last wave is over")
    elif not meadow.wasps:
        send_wave(meadow, game.tuning)


def log_aims(meadow: Meadow) -> None:
    visual.circle("targets", (HIVE_X, HIVE_Y), DRINKING_RADIUS, "wasps drink from here")
    for wasp in meadow.wasps:
        if wasp.mood is Mood.Raiding and not wasp.is_outside(0):
            visual.ray("targets", (wasp.x, wasp.y), (HIVE_X, HIVE_Y), f"wasp {wasp.id}")
    for sting in meadow.stings:
        visual.circle("probes", (sting.x, sting.y), STING_REACH)


def restart(meadow: Meadow) -> None:
    meadow.phase = transition(meadow.phase, Phase.Playing, "a new game")
    meadow.wasps, meadow.stings = [], []
    meadow.honey, meadow.score, meadow.wave, meadow.ticks_over = FULL_HONEY, 0, 0, 0


def send_wave(meadow: Meadow, tuning: Tuning) -> None:
    meadow.wave += 1
    event("wave", number=meadow.wave)
    for _ in range(tuning.wasps_in_wave * meadow.wave):
        wasp = Wasp(HIVE_X, HIVE_Y, 1.0, 0.0, id=meadow.next_id, health=1, is_hornet=False)
        if rng("kind").chance(tuning.hornet_chance):
            wasp.health, wasp.is_hornet = 3, True
        wasp.face(rng("spawn").between(-1, 1), rng("spawn").between(-1, 1))
        wasp.move(rng("spawn").between(480, 480 + 300 * meadow.wave))
        meadow.wasps.append(wasp)
        meadow.next_id += 1


def fly_bee(meadow: Meadow, player: Input, tuning: Tuning) -> None:
    bee, dx, dy = meadow.bee, player.axis("x"), player.axis("y")
    if dx or dy:
        bee.face(dx, dy)
        bee.move(tuning.bee_speed)
        bee.x, bee.y = min(max(bee.x, 15.0), WIDTH - 15.0), min(max(bee.y, 15.0), HEIGHT - 15.0)
    meadow.reloading = max(0, meadow.reloading - 1)
    if player.held("sting") and meadow.reloading == 0:
        meadow.reloading = tuning.reload
        meadow.stings.append(Body(bee.x, bee.y, bee.dx, bee.dy))


def fly_wasp(meadow: Meadow, wasp: Wasp, tuning: Tuning) -> None:
    match wasp.mood:
        case Mood.Raiding:
            wasp.face(HIVE_X - wasp.x, HIVE_Y - wasp.y)
            wasp.move(tuning.wasp_speed)
            if wasp.is_within(DRINKING_RADIUS, HIVE_X, HIVE_Y):
                wasp.mood = transition(wasp.mood, Mood.Drinking, "it reached the hive")
        case Mood.Drinking:
            wasp.drunk += 1
            if wasp.drunk >= TICKS_TO_DRINK and meadow.honey > 0:
                meadow.honey -= 1
                wasp.face(-wasp.dx, -wasp.dy)
                wasp.mood = transition(wasp.mood, Mood.Fleeing, "it is full")
                event("stolen", wasp=wasp.id, left=meadow.honey)
        case Mood.Fleeing:
            wasp.move(tuning.wasp_speed * 1.5)


def has_escaped(wasp: Wasp) -> bool:
    return wasp.mood is Mood.Fleeing and wasp.is_outside(20)


def fly_stings(meadow: Meadow) -> None:
    flying = []
    for sting in meadow.stings:
        sting.move(11)
        reached = (wasp for wasp in meadow.wasps if wasp.health and wasp.is_within(STING_REACH, sting.x, sting.y))
        target = next(reached, None)
        if target is not None:
            hit(meadow, target)
        elif not sting.is_outside(0):
            flying.append(sting)
    meadow.stings = flying


def hit(meadow: Meadow, wasp: Wasp) -> None:
    visual.point("probes", (wasp.x, wasp.y), "stung")
    wasp.health -= 1
    event("hit", wasp=wasp.id, health=wasp.health)
    if wasp.health == 0:
        meadow.score += 30 if wasp.is_hornet else 10
        # A thief drops what it took.
        meadow.honey += wasp.mood is Mood.Fleeing
