"""What a game tells the debugger about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypedDict, TypeVar, cast

from ._channel import Json
from ._input import Input
from ._keys import checked_key
from ._scene import Scene
from ._settings import to_data

State = TypeVar("State")
Tuning = TypeVar("Tuning")
Level = TypeVar("Level")

Keys = Sequence[str]


@dataclass(slots=True)
class Game(Generic[Tuning, Level]):
    """The run that a state belongs to."""

    tuning: Tuning
    level: Level
    seed: int
    players: int = 1
    tick: int = 0
    """The tick that is being computed: 0 in `create`, and 1 in the first step."""


@dataclass(kw_only=True)
class Notes:
    """The part of a description that a `Spec` and an adapted game have in common."""

    name: str
    version: str = ""
    rate: int | None = 60
    """Ticks in a second, or None for a turn-based game."""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The ends of the sliders, by paths into the tuning."""
    help: Mapping[str, str] = field(default_factory=dict)
    """Tooltips, by paths into the tuning."""
    id_fields: Sequence[str] = ()
    """Fields that tell the elements of a list apart."""
    machines: Sequence[str] = ()
    """Paths of state machines, which get lanes."""
    unhashed: Sequence[str] = ()
    """Paths that are shown, but left out when runs are compared."""


@dataclass(kw_only=True)
class Spec(Notes, Generic[State, Tuning, Level]):
    """A game made of a state, and a function that steps it."""

    create: Callable[[Game[Tuning, Level]], State]
    step: Callable[[State, Sequence[Input], Game[Tuning, Level]], object]
    """Changes the state in place, given an input for each player."""
    draw: Callable[[State, Scene, Game[Tuning, Level]], object] | None = None
    picture: bool = False
    """Whether `draw` gives the game's own picture, by `Scene.picture`."""
    view: Callable[[State], object] | None = None
    """What the debugger sees of the state; by default, all of it."""
    restore: bool = True
    """False makes the game replay-only, which it must be if any of its state is outside what `create` returns."""
    types: Sequence[type] = ()
    """Classes that a state may come to hold, other than those defined in the game's modules."""

    buttons: Mapping[str, Keys] = field(default_factory=dict)
    """Each button's keys, for the first player."""
    axes: Mapping[str, tuple[Keys, Keys]] = field(default_factory=dict)
    """Each axis's keys towards -1 and towards 1, for the first player."""
    players: int | tuple[int, int] = 1
    """Their number, or the fewest and the most."""
    more_keys: Sequence[Mapping[str, Keys]] = ()
    """The keys of each further player, by control. The ends of an axis are `-steer` and `+steer`."""
    unexplored: Sequence[str] = ()
    """Buttons that `explore` leaves alone."""
    pointer: bool = False
    raw_input: bool = False

    tuning: Tuning = field(default=cast("Any", None))
    level: Level = field(default=cast("Any", None))
    presets: Mapping[str, Tuning] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A mistake in a binding is best reported from the line that makes it.
        bindings(self)


AnySpec = Spec[Any, Any, Any]


class Binding(TypedDict):
    player: int
    key: str
    control: str


def listed(names: Sequence[str]) -> list[str]:
    """A text alone is one name, rather than a name for each of its letters."""
    return [names] if isinstance(names, str) else list(names)


def player_range(spec: AnySpec) -> tuple[int, int]:
    return (spec.players, spec.players) if isinstance(spec.players, int) else spec.players


def bindings(spec: AnySpec) -> list[Binding]:
    first = dict(spec.buttons)
    for axis, (negative, positive) in spec.axes.items():
        first |= {f"-{axis}": negative, f"+{axis}": positive}
    found: list[Binding] = []
    for player, controls in enumerate([first, *spec.more_keys]):
        for control, keys in controls.items():
            if control not in first:
                raise ValueError(f"more_keys: there is no control {control!r}; it must be one of {', '.join(first)}")
            names = (checked_key(key, f"the keys of {control!r}") for key in listed(keys))
            found += [{"player": player, "key": name, "control": control} for name in names]
    return found


def describe_notes(notes: Notes) -> dict[str, Json]:
    return {
        "name": notes.name,
        "version": notes.version,
        "ticks_per_second": notes.rate,
        "tuning_ranges": [[path, low, high] for path, (low, high) in notes.ranges.items()],
        "tuning_help": list(notes.help.items()),
        "id_fields": listed(notes.id_fields),
        "machines": listed(notes.machines),
        "unhashed": listed(notes.unhashed),
    }


def describe(spec: AnySpec) -> Json:
    return describe_notes(spec) | {
        "players": player_range(spec),
        "buttons": list(spec.buttons),
        "axes": list(spec.axes),
        "keys": bindings(spec),
        "unexplored": listed(spec.unexplored),
        "pointer": spec.pointer,
        "raw_input": spec.raw_input,
        "level": {"json": to_data(spec.level)},
        "tuning": {"json": to_data(spec.tuning)},
        "presets": [[name, {"json": to_data(tuning)}] for name, tuning in spec.presets.items()],
        "restores": spec.restore,
        "reusable": spec.restore,
        "has_view": spec.view is not None,
        "picture": spec.picture,
    }
