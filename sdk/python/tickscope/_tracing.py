"""Tracing the game's code, from wherever the SDK is called."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ._source import game_frames

Tracer = Callable[[FrameType, str, Any], Any]


def set_tracer(tracer: Tracer | None) -> None:
    """Traces the functions that are called from now on, and those of an adapted game that are already running."""
    # This goes first, as the tracer that it replaces may set those of the frames.
    sys.settrace(tracer)
    for frame in game_frames():
        frame.f_trace = tracer
