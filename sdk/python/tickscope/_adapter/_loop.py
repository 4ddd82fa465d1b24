"""Where a tick ends in a loop that is not ours, and what time it is there.

A tick usually ends when the game shows a frame. Every rule here depends on the game's calls alone, and never on real
time, so a replay is cut into the same ticks.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from time import sleep
from typing import Protocol

from .._input import Input
from .._reports import event
from ._copy import AdaptedCopy
from ._files import Files

SECOND = 1_000_000
MILLISECOND = 1000

# A loop that shows nothing has its tick ended after this much: a hundred polls, or ten thousand looks at a clock.
_PATIENCE = 10_000
_POLL = 100
_LOOK = 1


class Driver(Protocol):
    """Where inputs come from: the debugger, or the player."""

    is_real: bool

    @property
    def files(self) -> Files: ...

    def next_input(self, offered: Input | None, least_length: float) -> Input:
        """Ends a tick, which in real time lasts `least_length` seconds at least."""

    def end(self, error: BaseException | None) -> None: ...


def caller() -> Hashable:
    """The place that called the function which calls this."""
    frame = sys._getframe(2)
    return frame.f_code, frame.f_lasti


class Loop:
    def __init__(self, copy: AdaptedCopy, driver: Driver, rate: int, loaded: Callable[[], object] | None) -> None:
        self.now = 0
        """Microseconds since the start. They pass when the game waits, and between ticks."""
        self.on_input: list[Callable[[Input], None]] = []
        self.is_only_quitting: Callable[[BaseException], bool] = lambda _: False
        """Whether an exception that ends the program is no crash."""
        self._copy = copy
        self._driver = driver
        self._usual_length = 1 / rate
        self._loaded = loaded
        self._thread = threading.get_ident()
        self._tick_began = 0
        self._is_between_ticks = False
        self._last_update: Hashable = None
        self._early_updates: set[Hashable] = set()
        """Places whose update has been followed by another of the same frame."""
        self._reset()
        self._is_active = True

    def _reset(self) -> None:
        self._patience = _PATIENCE
        self._is_active = False
        """Whether the game has polled or waited in this tick."""
        self._is_shown = False
        self._waits = 0
        self._waits_at_poll: dict[Hashable, int] = {}

    @property
    def is_real(self) -> bool:
        return self._driver.is_real

    def on_game_thread(self) -> bool:
        return threading.get_ident() == self._thread

    def updated(self, place: Hashable) -> None:
        """The game showed its picture, or a part. If more may follow, the tick ends at the next poll or wait."""
        if self._last_update is not None:
            self._early_updates.add(self._last_update)
        self._last_update = place
        if self._is_active and place not in self._early_updates:
            self.end_tick()
        else:
            self._is_shown = self._is_active
            self._spend(_POLL)

    def polled(self, place: Hashable) -> None:
        """The game is about to read events. If it has waited since it last did so here, it is in a pause loop."""
        self._act()
        if self._waits_at_poll.setdefault(place, self._waits) != self._waits:
            self.end_tick()
            self._waits_at_poll[place] = 0
        self._spend(_POLL)
        self._is_active = True

    def looked(self) -> int:
        """The time, for a game that may be spinning until it changes."""
        self._spend(_LOOK)
        return self.now

    def begin_wait(self) -> None:
        self._act()
        self._spend(_POLL)
        self._is_active = True
        self._waits += 1

    def sleep(self, seconds: float) -> None:
        self.begin_wait()
        self.now += round(seconds * SECOND)
        if self.is_real:
            sleep(seconds)

    def idle(self) -> None:
        """Ends a tick in which the game only waits for input."""
        self.end_tick(least_length=self._usual_length)
        self._is_active, self._last_update = True, None

    def end_tick(self, offered: Input | None = None, least_length: float = 0) -> Input:
        if self._is_between_ticks or not self.on_game_thread():
            return Input()
        self._is_between_ticks = True
        try:
            given = self._next_input(offered, least_length)
        finally:
            self._is_between_ticks = False
        # Time that the game spent waiting is a part of the tick's length, and not added to it.
        self.now = max(self.now, self._tick_began + round((given.dt or self._usual_length) * SECOND))
        self._tick_began = self.now
        self._reset()
        for listener in self.on_input:
            listener(given)
        return given

    def end_game(self, error: BaseException | None) -> None:
        self._is_between_ticks = True
        if error is None or self.is_only_quitting(error):
            error = None
            event("quit")
        self._driver.end(error)

    def _next_input(self, offered: Input | None, least_length: float) -> Input:
        if self._copy.game.tick == 0 and self._loaded is not None and not self._loaded():
            return Input()
        self._copy.variables.capture()
        given = self._driver.next_input(offered, least_length)
        self._copy.game.tick += 1
        return given

    def _act(self) -> None:
        self._last_update = None
        if self._is_shown:
            self.end_tick()

    def _spend(self, cost: int) -> None:
        # A view may read the clock too, and is not made as often in play as in a replay.
        if not self._is_between_ticks and self.on_game_thread():
            self._patience -= cost
            if self._patience <= 0:
                self.idle()
