"""The real keyboard and mouse, read through pygame."""

import io
from collections import deque
from collections.abc import Iterable

import pygame

from ._input import Input
from ._keys import PYGAME_NAMES, normal_key

CLOSE = "closewindow"
"""The key that stands for the window's close button."""

MOUSE_BUTTONS = {"Click": 1, "middleclick": 2, "RightClick": 3, "backclick": 6, "forwardclick": 7}

_SCANCODE_NAMES = {"K_QUOTE": "KSCAN_APOSTROPHE", "K_BACKQUOTE": "KSCAN_GRAVE"}


def _key_codes() -> dict[str, tuple[int, int]]:
    others = {normal_key(name[2:]): name for name in dir(pygame) if name.startswith("K_") and name != "K_UNKNOWN"}
    codes = {}
    for name, constant in (PYGAME_NAMES | {n: c for n, c in others.items() if n not in PYGAME_NAMES}).items():
        scancode = _SCANCODE_NAMES.get(constant, f"KSCAN_{constant[2:].upper()}")
        codes[name] = getattr(pygame, constant), getattr(pygame, scancode, 0)
    return codes


KEY_CODES = _key_codes()
"""Each key's keycode and scancode. Those that the debugger has no name for go by pygame's, such as `kp_enter`."""

_BY_KEYCODE = {keycode: name for name, (keycode, _) in reversed(KEY_CODES.items())}
_BY_SCANCODE = {scancode: name for name, (_, scancode) in reversed(KEY_CODES.items()) if scancode}
_BY_BUTTON = {button: name for name, button in MOUSE_BUTTONS.items()}


class Devices:
    """Turns events into an input for each tick. A key changes once a tick at most, so that no short tap is lost."""

    def __init__(self, report_key: str) -> None:
        self.wants_report = False
        """Whether the report key went down in the last input, from which it is left out."""
        self.pointer: tuple[int, int] | None = None
        self._report_key = report_key
        self._held: set[str] = set()
        self._waiting: deque[pygame.event.Event] = deque()

    def read(self, events: Iterable[pygame.event.Event], dt: float | None = None) -> Input:
        self._waiting.extend(events)
        changed = self._held & {CLOSE}
        self._held -= changed
        text, motion, wheel = "", pygame.Vector2(), pygame.Vector2()
        while self._waiting:
            event = self._waiting[0]
            name = _key_of(event)
            # A click keeps the place where it was made.
            if name in changed or (event.type == pygame.MOUSEMOTION and changed.intersection(MOUSE_BUTTONS)):
                break
            self._waiting.popleft()
            if name is not None:
                changed.add(name)
                is_up = event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP)
                (self._held.discard if is_up else self._held.add)(name)
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self.pointer = event.pos
            if event.type == pygame.MOUSEMOTION:
                motion += event.rel
            elif event.type == pygame.MOUSEWHEEL:
                wheel += event.x, event.y
            elif event.type == pygame.TEXTINPUT:
                text += event.text
            elif event.type == pygame.WINDOWLEAVE:
                self.pointer = None
        self.wants_report = self._report_key in changed & self._held
        keys = self._held - {self._report_key}
        return Input(keys=keys, pointer=self.pointer, motion=tuple(motion), wheel=tuple(wheel), text=text, dt=dt)


def _key_of(event: pygame.event.Event) -> str | None:
    if event.type in (pygame.KEYDOWN, pygame.KEYUP):
        # By its letter where it has one, so that `K_z` is the key that it was without the SDK on any layout.
        return _BY_KEYCODE.get(event.key) or _BY_SCANCODE.get(getattr(event, "scancode", 0))
    if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        return _BY_BUTTON.get(event.button)
    return CLOSE if event.type == pygame.QUIT else None


def screenshot(surface: pygame.Surface) -> bytes:
    png = io.BytesIO()
    pygame.image.save(surface, png, "screenshot.png")
    return png.getvalue()
