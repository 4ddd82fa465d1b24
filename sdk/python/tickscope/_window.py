"""Playing a `Spec` in a pygame window."""

import time
from contextlib import suppress
from typing import Any

import pygame

from ._devices import CLOSE, Devices, screenshot
from ._input import Input
from ._keys import checked_key
from ._painter import Painter
from ._recorder import Recorder, scene_of
from ._spec import AnySpec, bindings

_TURN_BASED_RATE = 60


def play_in_window(spec: AnySpec, size: tuple[int, int], report_key: str) -> None:
    devices = Devices(checked_key(report_key, "report_key"))
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption(spec.name)
    screen = pygame.display.set_mode(size)
    with suppress(KeyboardInterrupt), Recorder(spec) as recorder:
        _loop(spec, recorder, devices, screen)
    pygame.display.quit()


def _loop(spec: AnySpec, recorder: Recorder[Any, Any, Any], devices: Devices, screen: pygame.Surface) -> None:
    due, held = time.perf_counter(), frozenset[str]()
    while True:
        painter = Painter(scene_of(recorder), screen)
        painter.paint()
        pygame.display.flip()
        due = max(due + 1 / (spec.rate or _TURN_BASED_RATE), time.perf_counter())
        time.sleep(max(0, due - time.perf_counter()))
        real = devices.read(pygame.event.get())
        if devices.wants_report:
            recorder.report(png=screenshot(screen))
        if CLOSE in real.keys:
            return
        # A turn is played when a key goes down.
        if spec.rate is not None or real.keys - held:
            recorder.step(*(_input_of(player, spec, real, painter) for player in range(recorder.game.players)))
        held = real.keys


def _input_of(player: int, spec: AnySpec, real: Input, painter: Painter) -> Input:
    controls = {each["control"] for each in bindings(spec) if each["player"] == player and real.key(each["key"])}
    buttons = [button for button in spec.buttons if button in controls]
    axes = {axis: (f"+{axis}" in controls) - (f"-{axis}" in controls) for axis in spec.axes}
    if player > 0:
        return Input(buttons, axes)
    pointer = painter.to_scene(real.pointer) if spec.pointer and real.pointer else None
    raw = real if spec.raw_input else Input()
    return Input(buttons, axes, pointer=pointer, keys=raw.keys, motion=raw.motion, wheel=raw.wheel, text=raw.text)
