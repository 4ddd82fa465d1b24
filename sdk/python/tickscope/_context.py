"""What `rng`, `event` and their like act on: the game that is being stepped."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ._channel import Json


@dataclass(slots=True)
class Context:
    seed: int = 0
    streams: dict[str, int] = field(default_factory=dict)
    """The last value of each stream."""
    log: dict[str, list[Json]] | None = None
    """This tick's log, while the debugger asks for one."""


# Outside a step this is a spare, so that a draw made there changes no game.
current = Context()


@contextmanager
def entered(context: Context) -> Iterator[None]:
    global current
    outer, current = current, context
    try:
        yield
    finally:
        current = outer
