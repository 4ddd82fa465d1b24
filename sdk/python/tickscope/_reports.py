"""What a game tells the debugger about a tick. Each call does nothing unless the debugger wants that tick's log."""

from typing import TypeVar

from . import _context
from ._forms import valid_text
from ._source import site
from ._view import Viewer

T = TypeVar("T")


def event(name: str, /, **fields: object) -> None:
    """Reports that something happened in this tick. The fields are copied now."""
    if _context.current.log is not None:
        _report("events", name=valid_text(name), fields=Viewer().show(fields))


def transition(old: T, new: T, reason: str = "") -> T:
    """Reports why a state machine changes, and returns `new`: `self.mode = transition(self.mode, RUN, "key held")`."""
    if _context.current.log is not None and old != new:
        source, target = (str(Viewer().show(state)) for state in (old, new))
        _report("transitions", **{"from": source, "to": target, "reason": valid_text(reason)})
    return new


def breakpoint(message: str, *, forced: bool = False) -> None:
    """Stops the debugger on this tick. A forced one does so even while breakpoints are switched off."""
    if _context.current.log is not None:
        _report("breaks", message=valid_text(message), forced=forced)


def log(*values: object) -> None:
    """As `print`, but to the Events panel alone, and with its file and line."""
    if _context.current.log is not None:
        _report("output", text=valid_text(" ".join(map(str, values))))


def _report(kind: str, **entry: object) -> None:
    if (tick_log := _context.current.log) is not None:
        tick_log.setdefault(kind, []).append({**entry, "site": site()})
