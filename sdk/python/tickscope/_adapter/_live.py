"""Inputs from the player, which are recorded."""

import json
from collections.abc import Callable
from time import perf_counter, sleep, time

from .._channel import Json
from .._input import Input, read_input, write_input
from .._recording import LAST_RUN, Recording, new_setup, say
from ._copy import AdaptedCopy
from ._files import WatchedFiles


class Live:
    is_real = True

    def __init__(self, copy: AdaptedCopy, seed: int | None, saves: list[str]) -> None:
        self.read_devices: Callable[[], Input] = Input
        self.files = WatchedFiles([*saves, *_earlier_saves()], lambda files: self.remember("files", files))
        self._copy = copy
        world = copy.description["level"]["json"] | {"started": int(time()), "files": self.files.kept}
        self._setup = new_setup(copy.description, seed) | {"level": {"json": world}}
        copy.start(self._setup)
        self.recording = Recording(LAST_RUN, copy.description, self._setup, self._view)
        self._tick_began: float | None = None

    def remember(self, name: str, value: Json) -> None:
        """Keeps something that the game has learned from outside, for its replays."""
        self._copy.world[name] = value
        self.recording.replace_setup(self._setup | {"level": {"json": self._copy.world}})

    def next_input(self, offered: Input | None, least_length: float) -> Input:
        self.recording.end_tick()
        began = self._tick_began
        if began is not None and least_length:
            sleep(max(0, began + least_length - perf_counter()))
        self._tick_began = perf_counter()
        data = write_input(self.read_devices() if offered is None else offered)
        if began is not None:
            data |= write_input(Input(dt=self._tick_began - began))
        self.recording.begin_tick([data])
        return read_input(data)

    def end(self, error: BaseException | None) -> None:
        try:
            if error is None:
                self.recording.write_view()
        finally:
            self.recording.close(error)

    def _view(self) -> Json:
        view = self._copy.viewer.show(self._copy.shown())
        for warning in self._copy.viewer.new_warnings():
            say(warning)
        return view


def _earlier_saves() -> list[str]:
    """The files that the last run kept. This one may only read them, and a later one change them."""
    try:
        with LAST_RUN.open("rb") as file:
            return list(json.loads(file.readline())["setup"]["level"]["json"]["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return []
