"""The names of keys: the debugger's, and pygame's."""

from string import ascii_uppercase, digits

from ._settings import suggest

_ALIKE = [*ascii_uppercase, *digits, *(f"F{number}" for number in range(1, 13))]
_ALIKE += ["Left", "Right", "Up", "Down", "Space", "Escape", "Tab", "Backspace", "Insert", "Delete", "Home", "End"]
_ALIKE += ["PageUp", "PageDown", "Comma", "Period", "Minus", "Equals", "Semicolon", "Quote", "Slash", "Backslash"]

PYGAME_NAMES = {name: f"K_{name.lower() if len(name) == 1 else name.upper()}" for name in _ALIKE} | {
    "Enter": "K_RETURN",
    "Backtick": "K_BACKQUOTE",
    "OpenBracket": "K_LEFTBRACKET",
    "CloseBracket": "K_RIGHTBRACKET",
    "CapsLock": "K_CAPSLOCK",
    "ShiftLeft": "K_LSHIFT",
    "ShiftRight": "K_RSHIFT",
    "ControlLeft": "K_LCTRL",
    "ControlRight": "K_RCTRL",
    "AltLeft": "K_LALT",
    "AltRight": "K_RALT",
    "SuperLeft": "K_LGUI",
    "SuperRight": "K_RGUI",
}

_NAMES = [*PYGAME_NAMES, "Click", "RightClick"]
_BY_ALIAS = {name.lower(): name for name in _NAMES} | {alias.lower(): name for name, alias in PYGAME_NAMES.items()}


def checked_key(key: str, place: str) -> str:
    """The debugger's name for a key, which may be given in any case, or as pygame's `K_SPACE`."""
    if not isinstance(key, str):
        raise TypeError(f'{place}: give a key by its name, such as "Space" or "K_SPACE", not as {key!r}')
    if key.startswith("Pad"):
        return key
    if key.lower() not in _BY_ALIAS:
        raise ValueError(f"{place}: there is no key {key!r}; {suggest(key, _NAMES)}")
    return _BY_ALIAS[key.lower()]


def normal_key(key: str) -> str:
    """As `checked_key`, for raw input, which may hold any name."""
    return _BY_ALIAS.get(key.lower(), key.lower())
