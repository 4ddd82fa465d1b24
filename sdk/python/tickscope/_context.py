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
    has_visual_log: bool = False
    left_out: int = 0
    """The entries that this tick's visual log had no room for."""

    def begin_log(self, wanted: Json) -> None:
        """`wanted` is a `create` request, or what a batch gathers."""
        self.log = {} if wanted.get("log") else None
        self.has_visual_log = bool(wanted.get("log") and wanted.get("visual"))
        self.left_out = 0

    def take_log(self) -> Json:
        log, self.log, self.has_visual_log = self.log, None, False
        return log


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
