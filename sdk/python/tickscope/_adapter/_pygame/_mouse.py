"""The mouse's state and events, made from each tick's input."""

import math
from typing import Any

import pygame

from ..._devices import MOUSE_BUTTONS, Devices
from ..._input import Input
from ..._patch import patch
from ._events import Events

_WHEEL_UP, _WHEEL_DOWN = 4, 5


class Mouse:
    def __init__(self, events: Events, devices: Devices) -> None:
        self._events = events
        self._devices = devices
        self._position = 0, 0
        self._unread_motion = 0, 0
        self._wheel = 0.0, 0.0
        self._is_inside = False
        self._held: set[str] = set()
        self._before: set[str] = set()
        self._real_set_pos = pygame.mouse.set_pos
        patch(
            pygame.mouse,
            get_pos=lambda desktop=False: self._position,
            get_rel=self._get_rel,
            get_pressed=lambda num_buttons=3, desktop=False: _flags(self._held)[:num_buttons],
            get_just_pressed=lambda: _flags(self._held - self._before),
            get_just_released=lambda: _flags(self._before - self._held),
            get_focused=lambda: self._is_inside,
            set_pos=self._set_pos,
        )

    def feed(self, given: Input) -> None:
        self._move(given)
        self._before, self._held = self._held, MOUSE_BUTTONS.keys() & given.keys
        for name in sorted(self._before ^ self._held):
            kind = pygame.MOUSEBUTTONDOWN if name in self._held else pygame.MOUSEBUTTONUP
            self._add_button(kind, MOUSE_BUTTONS[name])
        if any(given.wheel):
            self._turn_wheel(*given.wheel)

    def _move(self, given: Input) -> None:
        self._is_inside = given.pointer is not None
        old_x, old_y = self._position
        x, y = self._position = self._position if given.pointer is None else _pixel(*given.pointer)
        across, down = _pixel(*given.motion) if any(given.motion) else (x - old_x, y - old_y)
        if across or down:
            self._unread_motion = self._unread_motion[0] + across, self._unread_motion[1] + down
            buttons = tuple(map(int, _flags(self._held)[:3]))
            self._add(pygame.MOUSEMOTION, pos=(x, y), rel=(across, down), buttons=buttons)

    def _turn_wheel(self, across: float, up: float) -> None:
        # A touchpad turns it by parts of a line, which add up.
        (x_left, x), (y_left, y) = math.modf(self._wheel[0] + across), math.modf(self._wheel[1] + up)
        self._wheel = x_left, y_left
        self._add(pygame.MOUSEWHEEL, x=int(x), y=int(y), precise_x=across, precise_y=up, flipped=False, which=0)
        for _ in range(int(abs(y))):
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._add_button(kind, _WHEEL_UP if y > 0 else _WHEEL_DOWN)

    def _add_button(self, kind: int, button: int) -> None:
        self._add(kind, pos=self._position, button=button, clicks=1)

    def _add(self, kind: int, **fields: object) -> None:
        self._events.add(kind, **fields, touch=False, window=None)

    def _get_rel(self) -> tuple[int, int]:
        motion, self._unread_motion = self._unread_motion, (0, 0)
        return motion

    def _set_pos(self, *position: Any) -> None:
        self._real_set_pos(*position)
        self._position = self._devices.pointer = _pixel(*(position[0] if len(position) == 1 else position))


def _pixel(x: float, y: float) -> tuple[int, int]:
    return math.floor(x), math.floor(y)


def _flags(names: set[str]) -> tuple[bool, ...]:
    return tuple(name in names for name in MOUSE_BUTTONS)
