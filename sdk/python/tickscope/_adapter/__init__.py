"""The adapter for a game that owns its loop. It takes over the clock, the input and `random`, and a frame is a tick."""

from ._adapt import adapt, frame

__all__ = ["adapt", "frame"]
