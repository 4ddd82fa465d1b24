"""Recording a `Spec` in a loop of your own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic

from ._context import entered
from ._input import Input, write_input
from ._recording import LAST_RUN, Recording, new_setup
from ._run import Run
from ._scene import Scene
from ._settings import to_data
from ._spec import Game, Level, Spec, State, Tuning, describe, player_range

_RAW = {"keys", "motion", "wheel", "text", "dt"}


class Recorder(Generic[State, Tuning, Level]):
    """Creates a game and steps it, and writes that to a file which the debugger opens. Use it in a `with`."""

    def __init__(
        self,
        spec: Spec[State, Tuning, Level],
        path: str | os.PathLike[str] = LAST_RUN,
        *,
        seed: int | None = None,
        players: int | None = None,
    ) -> None:
        description = describe(spec)
        setup = new_setup(description, seed, players or player_range(spec)[0])
        self._spec = spec
        self._run = run = Run(spec, setup)
        self._recording = Recording(path, description, setup, lambda: run.viewer.show(run.shown()))
        with self._tick():
            run.create()

    @property
    def state(self) -> State:
        """Only `step` may change it."""
        return self._run.state

    @property
    def game(self) -> Game[Tuning, Level]:
        return self._run.game

    def step(self, *inputs: Input) -> None:
        """Plays a tick, with an input for each player."""
        if len(inputs) != self.game.players:
            raise ValueError(f"`step` takes an input for each of {self.game.players} players, not {len(inputs)}")
        written = [write_input(given) for given in inputs]
        for name in (name for data in written for name in data):
            option = "raw_input" if name in _RAW else name
            if option in ("raw_input", "pointer") and not getattr(self._spec, option):
                raise ValueError(f"an input has `{name}`, for which the game's Spec needs `{option}=True`")
        seen = [self._run.read_input(data) for data in written]
        self._recording.begin_tick(written)
        with self._tick(), entered(self._run.context):
            self._run.step(seen)

    def tune(self, tuning: Tuning) -> None:
        """Changes the tuning from the next tick on."""
        change = {"tuning": {"json": to_data(tuning)}}
        self._recording.edit(change)
        self._run.edit(change)

    def report(self, note: str = "reported", png: bytes | None = None) -> Path | None:
        """For a report key: marks this tick, and saves the run so far as `bug-N.ticks` beside the recording."""
        return self._recording.report(note, png)

    def close(self) -> None:
        self._recording.write_view()
        self._recording.close()

    def __enter__(self) -> "Recorder[State, Tuning, Level]":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _tick(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # An exit is no fault, but it leaves a tick half played, which is no state to compare with.
            self._recording.close(error if isinstance(error, Exception) else None)
            raise
        self._recording.end_tick()


def scene_of(recorder: Recorder[State, Tuning, Level]) -> Scene:
    return recorder._run.draw() or Scene()
