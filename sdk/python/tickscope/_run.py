"""One run of a `Spec`."""

from collections.abc import Sequence
from typing import Generic

from ._channel import Json
from ._context import Context, entered
from ._input import Input, read_input
from ._paths import parse_path
from ._scene import Scene
from ._settings import MisfitError, edited, from_data
from ._spec import Game, Level, Spec, State, Tuning
from ._view import Viewer


class Run(Generic[State, Tuning, Level]):
    state: State

    def __init__(self, spec: Spec[State, Tuning, Level], setup: Json) -> None:
        self._spec = spec
        tuning, level = self._tuning(setup["tuning"]), self._level(setup["level"])
        self.game = Game(tuning, level, int(setup["seed"]), setup["players"])
        self.context = Context(self.game.seed)
        self.viewer = Viewer()

    def create(self) -> None:
        with entered(self.context):
            self.state = self._spec.create(self.game)
        if self.state is None:
            raise TypeError("`create` returned None; it must return the game's state")

    def step(self, inputs: Sequence[Input]) -> None:
        """The caller enters the context, once for a whole batch."""
        self.game.tick += 1
        self._spec.step(self.state, inputs, self.game)

    def shown(self) -> object:
        return self.state if self._spec.view is None else self._spec.view(self.state)

    def read_input(self, data: Json) -> Input:
        return read_input(data, self._spec.buttons, self._spec.axes)

    def draw(self) -> Scene | None:
        if self._spec.draw is None:
            return None
        scene = Scene()
        # With streams of its own, drawing can be random, and yet changes nothing.
        with entered(Context(self.game.tick)):
            self._spec.draw(self.state, scene, self.game)
        return scene

    def edit(self, change: Json) -> None:
        if "tuning" in change:
            self.game.tuning = self._tuning(change["tuning"])
        elif "level" in change:
            self.game.level = self._level(change["level"])
        elif self._spec.view is None:
            self.state = edited(self.state, parse_path(change["state"]["path"]), change["state"]["value"]["json"])
        else:
            raise MisfitError("values cannot be edited in a game with a `view`")

    def _tuning(self, data: Json) -> Tuning:
        tuning: Tuning = from_data(data["json"], self._spec.tuning, path=("tuning",))
        return tuning

    def _level(self, data: Json) -> Level:
        level: Level = from_data(data["json"], self._spec.level, path=("level",))
        return level
