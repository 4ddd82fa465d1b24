"""What a player does in one tick."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from ._channel import Json
from ._keys import normal_key
from ._settings import suggest

Pair = tuple[float, float]


class Input:
    """One player's input for one tick. It is rounded as a recording holds it, so play and replay agree."""

    __slots__ = ("_axes", "_buttons", "_declared", "dt", "keys", "motion", "pointer", "text", "wheel")

    def __init__(
        self,
        buttons: Iterable[str] = (),
        axes: Mapping[str, float] | None = None,
        *,
        pointer: Sequence[float] | None = None,
        keys: Iterable[str] = (),
        motion: Sequence[float] = (0, 0),
        wheel: Sequence[float] = (0, 0),
        text: str = "",
        dt: float | None = None,
    ) -> None:
        self._declared = False
        self._buttons = dict.fromkeys(buttons, True)
        self._axes = {name: _rounded(max(-1.0, min(1.0, value))) for name, value in (axes or {}).items()}
        self.pointer: Pair | None = None if pointer is None else _pair(pointer)
        """Where the pointer is in the scene, while it is over the game."""
        self.keys = frozenset(map(normal_key, keys))
        """The keys that are down. This and what follows is raw input."""
        self.motion = _pair(motion)
        self.wheel = _pair(wheel)
        self.text = text.encode(errors="replace").decode()
        self.dt = None if dt is None else max(_rounded(dt, 1_000_000), 1e-6)
        """The tick's length in seconds, if it is not the usual one."""

    def held(self, button: str) -> bool:
        try:
            return self._buttons[button]
        except KeyError:
            self._check("button", button, self._buttons)
            return False

    def axis(self, axis: str) -> float:
        """From -1 to 1."""
        try:
            return self._axes[axis]
        except KeyError:
            self._check("axis", axis, self._axes)
            return 0.0

    def key(self, name: str) -> bool:
        """Whether a key is down, in a game with `raw_input`."""
        return normal_key(name) in self.keys

    def _check(self, what: str, name: str, known: Collection[str]) -> None:
        if self._declared:
            raise _unknown(what, name, known) from None


def read_input(data: Json, buttons: Collection[str] = (), axes: Collection[str] = ()) -> Input:
    """An input as the game gets it, which knows the game's controls."""
    raw = {name: data[name] for name in ("pointer", "keys", "motion", "wheel", "text", "dt") if name in data}
    result = Input(data.get("buttons", ()), data.get("axes"), **raw)
    for what, given, known in (("button", result._buttons, buttons), ("axis", result._axes, axes)):
        for name in given:
            if name not in known:
                raise _unknown(what, name, known)
    result._buttons = dict.fromkeys(buttons, False) | result._buttons
    result._axes = dict.fromkeys(axes, 0.0) | result._axes
    result._declared = True
    return result


def write_input(given: Input) -> dict[str, Json]:
    data = {
        "buttons": [name for name, held in given._buttons.items() if held],
        "axes": {name: value for name, value in given._axes.items() if value},
        "pointer": given.pointer,
        "keys": sorted(given.keys),
        "motion": any(given.motion) and given.motion,
        "wheel": any(given.wheel) and given.wheel,
        "text": given.text,
        "dt": given.dt,
    }
    return {name: value for name, value in data.items() if value}


def _unknown(what: str, name: str, known: Collection[str]) -> ValueError:
    return ValueError(f"the game's Spec has no {what} {name!r}; {suggest(name, known)}")


def _pair(values: Sequence[float]) -> Pair:
    return _rounded(values[0]), _rounded(values[1])


def _rounded(value: float, steps: int = 1000) -> float:
    """A half goes away from zero, where `round` would take it to the even side."""
    count = math.floor(abs(value) * steps + 0.5)
    return (count if value >= 0 else -count) / steps
