"""`pygame.time`, on the loop's time."""

from collections import deque
from dataclasses import dataclass

import pygame
from pygame.event import Event

from ..._patch import patch
from ..._source import game_modules
from .._loop import MILLISECOND, Loop
from ._events import Events

_RealClock = type(pygame.time.Clock())
_FRAMES_IN_AVERAGE = 10


def take_over_time(loop: Loop, events: Events) -> None:
    def wait(milliseconds: int) -> int:
        loop.sleep(max(0, milliseconds) / 1000)
        return max(0, int(milliseconds))

    class Clock(_Clock):
        def __init__(self) -> None:
            super().__init__(loop)

    patch(pygame.time, get_ticks=lambda: loop.looked() // MILLISECOND, wait=wait, delay=wait)
    patch(pygame.time, set_timer=_Timers(loop, events).set_timer, Clock=Clock)
    patch(pygame, Clock=Clock)
    for module in game_modules():
        for name in [name for name, value in vars(module).items() if isinstance(value, _RealClock)]:
            setattr(module, name, Clock())


class _Clock:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._real = _RealClock()
        self._last_tick = loop.now
        self._raw_time = 0
        self._times = deque([0], maxlen=_FRAMES_IN_AVERAGE)

    def tick(self, framerate: float = 0) -> int:
        loop = self._loop
        loop.begin_wait()
        self._raw_time = self._milliseconds_passed()
        if framerate > 0:
            # pygame waits for whole milliseconds too.
            loop.now = max(loop.now, self._last_tick + int(1000 / framerate) * MILLISECOND)
        if loop.is_real:
            self._real.tick(framerate)
        self._times.append(self._milliseconds_passed())
        self._last_tick = loop.now
        return self._times[-1]

    tick_busy_loop = tick

    def get_time(self) -> int:
        return self._times[-1]

    def get_rawtime(self) -> int:
        return self._raw_time

    def get_fps(self) -> float:
        total = sum(self._times)
        return 1000 * _FRAMES_IN_AVERAGE / total if total and len(self._times) == _FRAMES_IN_AVERAGE else 0.0

    def _milliseconds_passed(self) -> int:
        return self._loop.now // MILLISECOND - self._last_tick // MILLISECOND


@dataclass
class _Timer:
    event: Event
    period: int
    due: int
    times_left: int
    """0 or less for a timer without end."""


class _Timers:
    def __init__(self, loop: Loop, events: Events) -> None:
        self._loop = loop
        self._events = events
        self._timers: dict[int, _Timer] = {}
        events.timed.append(self._fire)

    def set_timer(self, event: int | Event, millis: float, loops: int = 0) -> None:
        event = Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if (period := int(millis) * MILLISECOND) > 0:
            self._timers[event.type] = _Timer(event, period, self._loop.now + period, loops)

    def _fire(self) -> None:
        while due := [timer for timer in self._timers.values() if timer.due <= self._loop.now]:
            timer = min(due, key=lambda timer: timer.due)
            self._events.post(timer.event)
            timer.due += timer.period
            timer.times_left -= 1
            if timer.times_left == 0:
                del self._timers[timer.event.type]
