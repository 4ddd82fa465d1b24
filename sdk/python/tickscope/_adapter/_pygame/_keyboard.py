"""The keyboard's state and events, made from each tick's input."""

from collections.abc import Iterable, Iterator
from typing import Any

import pygame

from ..._devices import CLOSE, KEY_CODES
from ..._input import Input
from ..._patch import patch
from .._loop import MILLISECOND, Loop
from ._events import Events

_MODIFIERS = {
    "ShiftLeft": pygame.KMOD_LSHIFT,
    "ShiftRight": pygame.KMOD_RSHIFT,
    "ControlLeft": pygame.KMOD_LCTRL,
    "ControlRight": pygame.KMOD_RCTRL,
    "AltLeft": pygame.KMOD_LALT,
    "AltRight": pygame.KMOD_RALT,
    "SuperLeft": pygame.KMOD_LGUI,
    "SuperRight": pygame.KMOD_RGUI,
}
_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))
_SCANCODES = 512


class Keys:
    """What `get_pressed` returns. pygame's own looks keys up in the machine's layout."""

    def __init__(self, names: Iterable[str]) -> None:
        codes = [KEY_CODES[name] for name in names]
        self._keycodes = {keycode for keycode, _ in codes}
        self._scancodes = {scancode for _, scancode in codes}

    def __getitem__(self, keycode: int) -> bool:
        return keycode in self._keycodes

    def __iter__(self) -> Iterator[bool]:
        return (scancode in self._scancodes for scancode in range(_SCANCODES))

    def __len__(self) -> int:
        return _SCANCODES

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keys) and self._keycodes == other._keycodes

    def count(self, value: object) -> int:
        return list(self).count(bool(value))


class Keyboard:
    def __init__(self, loop: Loop, events: Events) -> None:
        self._loop = loop
        self._events = events
        self._held: set[str] = set()
        self._before: set[str] = set()
        self._is_closing = False
        self._repeat = 0, 0
        self._repeating: tuple[str, dict[str, Any]] | None = None
        self._repeat_due = 0
        events.timed.append(self._add_repeats)
        patch(
            pygame.key,
            get_pressed=self._get_pressed,
            get_just_pressed=lambda: Keys(self._held - self._before),
            get_just_released=lambda: Keys(self._before - self._held),
            get_mods=self._mods,
            get_focused=lambda: True,
            set_repeat=self._set_repeat,
            get_repeat=lambda: self._repeat,
        )

    def feed(self, given: Input) -> None:
        self._before, self._held = self._held, KEY_CODES.keys() & given.keys
        for name in sorted(self._before - self._held):
            self._events.add(pygame.KEYUP, **self._fields(name, self._character(name)))
        for name, character in self._presses(given.text):
            fields = self._fields(name, character)
            self._events.add(pygame.KEYDOWN, **fields)
            self._repeating, self._repeat_due = (name, fields), self._loop.now + self._repeat[0] * MILLISECOND
        for character in given.text:
            self._events.add(pygame.TEXTINPUT, text=character, window=None)
        if CLOSE in given.keys and not self._is_closing:
            self._events.add(pygame.QUIT)
        self._is_closing = CLOSE in given.keys

    def _presses(self, text: str) -> list[tuple[str, str]]:
        """The keys that went down, in the order in which they were typed, and the character of each."""
        characters = {name: self._character(name) for name in sorted(self._held - self._before)}
        # Another layout, or Caps Lock, types something else than a US keyboard would.
        spare = [character for character in text if character not in characters.values()]
        for name, character in characters.items():
            is_printable = character.isprintable() if character else name.startswith("kp")
            if spare and is_printable and character not in set(text):
                characters[name] = spare.pop(0)
        return sorted(characters.items(), key=lambda press: text.find(press[1]))

    def _character(self, name: str) -> str:
        keycode = KEY_CODES[name][0]
        character = chr(keycode) if keycode < 128 else ""
        return _SHIFTED.get(character, character.upper()) if self._mods() & pygame.KMOD_SHIFT else character

    def _fields(self, name: str, character: str) -> dict[str, Any]:
        keycode, scancode = KEY_CODES[name]
        return {"unicode": character, "key": keycode, "mod": self._mods(), "scancode": scancode, "window": None}

    def _mods(self) -> int:
        return sum(bit for name, bit in _MODIFIERS.items() if name in self._held)

    def _get_pressed(self) -> Keys:
        self._loop.looked()
        return Keys(self._held)

    def _set_repeat(self, delay: int = 0, interval: int = 0) -> None:
        self._repeat, self._repeating = (delay, interval or delay), None

    def _add_repeats(self) -> None:
        if self._repeat[0] and self._repeating and self._repeating[0] in self._held:
            while self._repeat_due <= self._loop.now:
                self._events.add(pygame.KEYDOWN, **self._repeating[1])
                self._repeat_due += self._repeat[1] * MILLISECOND
