"""The running program, as a game that the debugger can look at."""

from collections.abc import Callable, Sequence
from typing import Any

from .. import _context
from .._channel import Json
from .._input import Input, read_input
from .._scene import Scene
from .._settings import MisfitError
from .._spec import Game, Notes, describe_notes
from .._view import Viewer
from ._tuning import Tuning
from ._variables import Variables

# An unchosen view would otherwise hold masks and pixels, which games often keep in lists.
_LARGEST_UNCHOSEN_LIST = 4096

_NEW_WORLD = {"started": 1_700_000_000, "desktop": [1920, 1080], "files": {}}


class AdaptedCopy:
    def __init__(
        self, notes: Notes, view: Sequence[str] | Callable[[], object] | None, tuning: Tuning, has_picture: bool
    ) -> None:
        self.description: dict[str, Json] = describe_notes(notes) | {
            "raw_input": True,
            "pointer": has_picture,
            "picture": has_picture,
            "has_view": True,
            "level": {"json": _NEW_WORLD},
            "tuning": {"json": tuning.data},
        }
        self.variables = Variables(view)
        self.viewer = Viewer(_LARGEST_UNCHOSEN_LIST if view is None else None)
        self.context = _context.current = _context.Context()
        self.game: Game[Any, None] = Game(tuning.holder, None, seed=0)
        self.world: dict[str, Json] = {}
        """What the game learns from outside: the date, the desktop's size and its saved files. It is the level."""
        self.picture: Callable[[], Any] = lambda: None
        self._tuning = tuning

    def start(self, setup: Json) -> None:
        self.game.seed = self.context.seed = int(setup["seed"])
        self.world = _NEW_WORLD | setup["level"]["json"]
        self._tuning.apply(setup["tuning"]["json"])

    def shown(self) -> object:
        return self.variables.read()

    def read_input(self, data: Json) -> Input:
        return read_input(data)

    def draw(self) -> Scene | None:
        if not self.description["picture"]:
            return None
        scene = Scene()
        if (surface := self.picture()) is not None:
            scene.picture(surface)
        return scene

    def edit(self, change: Json) -> None:
        if "tuning" not in change:
            raise MisfitError("only the tuning of an adapted game can change while it runs")
        self._tuning.apply(change["tuning"]["json"])
