"""Python's clocks, sleeps and asyncio timers, on the loop's time. Other threads keep real time."""

import asyncio
import datetime
import math
import time
from collections.abc import Callable
from typing import Any

from .._patch import patch
from ._loop import SECOND, Loop

# Not 0, which games use for "never".
_UPTIME = 1000


def take_over_clock(loop: Loop, started: int) -> None:
    def on_game_thread(name: str, replacement: Callable[..., object]) -> None:
        real = getattr(time, name)
        patch(time, **{name: lambda *arguments: (replacement if loop.on_game_thread() else real)(*arguments)})

    def clock(name: str, origin: int) -> None:
        on_game_thread(name, lambda: origin + loop.looked() / SECOND)
        on_game_thread(f"{name}_ns", lambda: (origin * SECOND + loop.looked()) * 1000)

    def sleep(seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        loop.sleep(seconds)

    clock("time", started)
    for name in ("monotonic", "perf_counter", "process_time"):
        clock(name, _UPTIME)
    on_game_thread("sleep", sleep)
    _take_over_dates()
    _take_over_asyncio(loop)


def _take_over_dates() -> None:
    real_datetime, strftime = datetime.datetime, time.strftime

    def from_now(convert: Callable[[float], object]) -> Callable[..., object]:
        return lambda seconds=None: convert(time.time() if seconds is None else seconds)

    class AnyDatetime(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real_datetime)

    class Datetime(datetime.datetime, metaclass=AnyDatetime):
        __slots__ = ()
        # So that a pickle of one can be read without the adapter.
        __module__, __qualname__ = "datetime", "datetime"

        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(time.time(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.timezone.utc).replace(tzinfo=None)

    patch(time, localtime=from_now(time.localtime), gmtime=from_now(time.gmtime), ctime=from_now(time.ctime))
    patch(time, strftime=lambda form, when=None: strftime(form, when or time.localtime()))
    patch(datetime, datetime=Datetime)


def _take_over_asyncio(loop: Loop) -> None:
    run_once = vars(asyncio.BaseEventLoop)["_run_once"]

    def sleep_and_run_once(self: Any) -> None:
        # Left alone, it would wait in real time for a clock that stands still.
        if loop.on_game_thread() and not self._ready and not self._stopping:
            due = min((timer.when() for timer in self._scheduled if not timer.cancelled()), default=-math.inf)
            if due > self.time():
                loop.sleep(math.ceil((due - self.time()) * SECOND) / SECOND)
        run_once(self)

    patch(asyncio.BaseEventLoop, _run_once=sleep_and_run_once)
