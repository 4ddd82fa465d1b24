"""The event queue that the game reads. It holds only what is made from inputs and the loop's time, or posted."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import pygame
from pygame.event import Event

from ..._patch import patch
from .._loop import MILLISECOND, Loop, caller

Types = int | Iterable[int] | None

_CAPACITY = 65_535


class Events:
    def __init__(self, loop: Loop) -> None:
        self.timed: list[Callable[[], None]] = []
        """Each adds the events whose time has come."""
        self._loop = loop
        self._queue: deque[Event] = deque(maxlen=_CAPACITY)
        self._blocks_by_default = False
        self._is_blocked: dict[int, bool] = {}
        calls = ("get", "poll", "wait", "peek", "clear", "pump", "post", "set_allowed", "set_blocked", "get_blocked")
        patch(pygame.event, **{name: getattr(self, name) for name in calls})

    def add(self, kind: int, **fields: object) -> None:
        self.post(Event(kind, fields))

    def post(self, event: Event) -> bool:
        if self.get_blocked(event.type):
            return False
        self._queue.append(event)
        return True

    def pump(self) -> None:
        self._pump(caller())

    def get(self, eventtype: Types = None, pump: bool = True, exclude: Types = None) -> list[Event]:
        self._pump(caller())
        if exclude is None:
            return self._take(_matcher(eventtype))
        is_excluded = _matcher(exclude)
        return self._take(lambda event: not is_excluded(event))

    def poll(self) -> Event:
        self._pump(caller())
        return self._next()

    def wait(self, timeout: int = 0) -> Event:
        self._pump(caller())
        end = self._loop.now + timeout * MILLISECOND
        while not self._queue and (timeout <= 0 or self._loop.now < end):
            self._loop.idle()
            self._add_timed()
        return self._next()

    def peek(self, eventtype: Types = None, pump: bool = True) -> Any:
        self._pump(caller())
        if eventtype is None and not getattr(pygame, "IS_CE", False):
            return self._queue[0] if self._queue else Event(pygame.NOEVENT)
        return any(map(_matcher(eventtype), self._queue))

    def clear(self, eventtype: Types = None, pump: bool = True) -> None:
        self._pump(caller())
        self._take(_matcher(eventtype))

    def set_allowed(self, types: Types) -> None:
        self._block(types, False)

    def set_blocked(self, types: Types) -> None:
        self._block(types, True)
        self._take(_matcher(types))

    def get_blocked(self, types: int | Iterable[int]) -> bool:
        return any(self._is_blocked.get(kind, self._blocks_by_default) for kind in _listed(types))

    def _block(self, types: Types, is_blocked: bool) -> None:
        if types is None:
            self._blocks_by_default, self._is_blocked = is_blocked, {}
        else:
            self._is_blocked |= dict.fromkeys(_listed(types), is_blocked)

    def _pump(self, place: Hashable) -> None:
        if not pygame.display.get_init():
            raise pygame.error("video system not initialized")
        self._loop.polled(place)
        self._add_timed()

    def _add_timed(self) -> None:
        for add in self.timed:
            add()

    def _next(self) -> Event:
        return self._queue.popleft() if self._queue else Event(pygame.NOEVENT)

    def _take(self, is_wanted: Callable[[Event], bool]) -> list[Event]:
        taken: list[Event] = []
        for _ in range(len(self._queue)):
            event = self._queue.popleft()
            (taken if is_wanted(event) else self._queue).append(event)
        return taken


def _listed(types: int | Iterable[int]) -> Iterable[int]:
    return (types,) if isinstance(types, int) else types


def _matcher(types: Types) -> Callable[[Event], bool]:
    wanted = None if types is None else set(_listed(types))
    return lambda event: wanted is None or event.type in wanted
