"""Time travel for Python games, in the Tickscope debugger.

`adapt` takes over a game that has its own loop. A game made of a state and a step function is a `Spec`, to `serve`,
`play` or give to a `Recorder`. `Trace` is for a game that is not deterministic.
"""

from . import visual
from ._adapter import adapt, frame
from ._input import Input
from ._random import route_random
from ._recorder import Recorder
from ._reports import breakpoint, event, log, transition
from ._scene import Scene
from ._serve import play, serve, under_debugger
from ._spec import Game, Spec
from ._streams import Stream, rng
from ._trace import Trace

__all__ = [
    "Game",
    "Input",
    "Recorder",
    "Scene",
    "Spec",
    "Stream",
    "Trace",
    "adapt",
    "breakpoint",
    "event",
    "frame",
    "log",
    "play",
    "rng",
    "route_random",
    "serve",
    "transition",
    "under_debugger",
    "visual",
]
