"""The file that real play is written to."""

import os
import signal
import sys
import threading
from base64 import b64encode
from collections.abc import Callable
from io import FileIO
from itertools import count
from pathlib import Path
from types import FrameType

from ._channel import Json, to_json
from ._source import PROJECT, fault

LAST_RUN = PROJECT / "replays" / "last-run.ticks"

_VIEW_EVERY = 64
_END = b'{"end":true}\n'


def new_setup(description: Json, seed: int | None, players: int = 1) -> Json:
    seed = int.from_bytes(os.urandom(8), "little") if seed is None else seed % 2**64
    return {"seed": str(seed), "players": players, "level": description["level"], "tuning": description["tuning"]}


def say(text: str) -> None:
    print(f"tickscope: {text}", file=sys.stderr)


class Recording:
    """Each line goes straight to the system, so that a crash loses nothing. After an error, the game goes on alone.

    It uses `FileIO` because the adapter watches `open` for the files that the game writes.
    """

    def __init__(self, path: str | os.PathLike[str], description: Json, setup: Json, view: Callable[[], Json]) -> None:
        self.path = Path(path).absolute()
        self._description = description
        self._view = view
        self._tick = 0
        self._viewed_tick: int | None = None
        self._file: FileIO | None = None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = FileIO(self.path, "w+")
        except OSError as error:
            self._give_up(error)
        self._write(self._header(setup))
        self._is_in_tick = False
        self._is_interrupted = False
        is_main_thread = threading.current_thread() is threading.main_thread()
        if is_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)

    def replace_setup(self, setup: Json) -> None:
        """Rewrites the first line, for what is learned about the start of the run only later."""
        if self._file is not None:
            _, _, rest = self._read_back(self._file).partition(b"\n")
            self._file.seek(0)
            self._write(self._header(setup) + rest)
            if self._file is not None:
                self._file.truncate()

    def begin_tick(self, inputs: list[Json]) -> None:
        self._is_in_tick = True
        self._write(_line({"ticks": 1, "inputs": inputs}))
        self._tick += 1

    def end_tick(self) -> None:
        if self._tick % _VIEW_EVERY == 0:
            self.write_view()
        self._is_in_tick = False
        if self._is_interrupted:
            self._is_interrupted = False
            self._interrupt(signal.SIGINT, None)

    def write_view(self) -> None:
        if self._file is not None and self._viewed_tick != self._tick:
            self._viewed_tick = self._tick
            self._write(_line({"tick": self._tick, "view": self._view()}))

    def edit(self, change: Json) -> None:
        self.write_view()
        self._write(_line({"edit": change}))

    def report(self, note: str, png: bytes | None) -> Path | None:
        """Marks this tick, and saves a copy of the run so far."""
        self.write_view()
        self._write(_line({"mark": note} | ({"png": b64encode(png).decode()} if png else {})))
        if self._file is None:
            say("cannot save a report, as nothing is being recorded")
            return None
        paths = (self.path.with_name(f"bug-{number}.ticks") for number in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            with FileIO(path, "x") as copy:
                _write_all(copy, self._read_back(self._file) + _END)
        except OSError as error:
            say(f"cannot save the report {path}: {error.strerror}")
            return None
        say(f"saved {path}")
        return path

    def close(self, error: BaseException | None = None) -> None:
        """Ends the file, with the exception that the last tick raised if it did."""
        if error is not None:
            self._write(_line({"fault": fault(error)}))
        self._write(_END)
        if self._file is not None:
            self._file.close()
            self._file = None
        if signal.getsignal(signal.SIGINT) == self._interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Ctrl+C waits for the tick to end, as half a tick cannot be verified. A second one does not wait."""
        if self._is_in_tick and not self._is_interrupted:
            self._is_interrupted = True
            return
        if self._tick > 0 and not self._is_in_tick:
            self.write_view()
        # Whatever the game goes on to do about it, a replay will not.
        self.close()
        raise KeyboardInterrupt

    def _header(self, setup: Json) -> bytes:
        system = f"python {sys.version.split()[0]} {sys.platform}"
        return _line({"tickscope_recording": 1, "game": self._description, "setup": setup, "system": system})

    @staticmethod
    def _read_back(file: FileIO) -> bytes:
        file.seek(0)
        return file.readall()

    def _write(self, data: bytes) -> None:
        if self._file is not None:
            try:
                _write_all(self._file, data)
            except OSError as error:
                self._file.close()
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self._file = None
        say(f"cannot record to {self.path}: {error.strerror}")


def _line(entry: Json) -> bytes:
    return to_json(entry).encode() + b"\n"


def _write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
