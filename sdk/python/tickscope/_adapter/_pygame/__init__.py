"""The parts of pygame that depend on the player, on real time or on the machine."""

import pygame

from ..._devices import Devices, screenshot
from ..._input import Input
from ..._patch import patch
from .._copy import AdaptedCopy
from .._live import Live
from .._loop import Driver, Loop
from ._display import Display
from ._events import Events
from ._keyboard import Keyboard
from ._mixer import take_over_mixer
from ._mouse import Mouse
from ._sprites import order_sprite_sets
from ._time import take_over_time


def take_over_pygame(loop: Loop, copy: AdaptedCopy, driver: Driver, report_key: str) -> None:
    devices, real_events = Devices(report_key), pygame.event.get
    live = driver if isinstance(driver, Live) else None
    display, events = Display(loop, copy, live), Events(loop)
    keyboard, mouse = Keyboard(loop, events), Mouse(events, devices)
    loop.on_input += [mouse.feed, keyboard.feed]
    copy.picture = display.picture
    take_over_time(loop, events)
    take_over_mixer(loop, events)
    order_sprite_sets()
    patch(pygame.image, save=driver.files.wrap(pygame.image.save, None, (False, True)))
    # Gamepads are not recorded, so a game must not find one.
    patch(pygame.joystick, get_count=lambda: 0)

    def read_devices() -> Input:
        given = devices.read(real_events() if pygame.display.get_init() else ())
        if live and devices.wants_report:
            picture = display.picture()
            live.recording.report("reported", screenshot(picture) if picture else None)
        return given

    if live:
        live.read_devices = read_devices
