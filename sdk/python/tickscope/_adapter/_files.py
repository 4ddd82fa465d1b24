"""Files that the game writes, such as a high score.

A recording keeps each as it was when the run began. A replay reads that, and writes only to a scratch folder.
"""

import builtins
import io
import os
import pathlib
import shutil
import stat
import sys
import tempfile
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import Any

from .._patch import patch
from .._recording import say
from .._source import PROJECT, from_project, is_game_class

_LARGEST_KEPT = 1 << 20
_HOME = os.path.expanduser("~") + os.sep
_SCRATCH = "tickscope-saves-"
_SCRATCH_SECONDS = 24 * 3600
_stat = os.stat

_HARMLESS_TO_UNPICKLE = {
    "builtins": {"object", "set", "frozenset", "bytearray", "complex", "range", "list", "dict", "int"},
    "collections": {"OrderedDict", "defaultdict", "deque", "Counter"},
    "copyreg": {"_reconstructor"},
    "datetime": {"date", "datetime", "timedelta"},
    "pygame": {"__rect_constructor", "__color_constructor"},
    "pygame.rect": {"Rect", "FRect"},
    "pygame.math": {"Vector2", "Vector3"},
}


class Files:
    """Passes the paths of Python's file functions through `route`."""

    def route(self, name: str, path: str, reads: bool, writes: bool) -> str:
        """The file to use for `path`, whose name in a recording is `name`."""
        raise NotImplementedError

    def take_over(self) -> None:
        real_open, real_os_open = io.open, os.open

        def open_file(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
            file = self._routed(file, "r" in mode or "+" in mode, bool(set(mode) & set("wax+")))
            return real_open(file, mode, *arguments, **options)

        def open_descriptor(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
            if dir_fd is None:
                path = self._routed(path, not flags & os.O_WRONLY, bool(flags & (os.O_WRONLY | os.O_RDWR)))
            return real_os_open(path, flags, mode, dir_fd=dir_fd)

        look, write, change = (True, False), (False, True), (True, True)
        calls = {"stat": self.wrap(os.stat, look), "chmod": self.wrap(os.chmod, write)}
        calls |= {name: self.wrap(getattr(os, name), change) for name in ("remove", "unlink")}
        calls |= {name: self.wrap(getattr(os, name), change, write) for name in ("rename", "replace")}
        patch(os, open=open_descriptor, **calls)
        patch(os.path, **{name: self.wrap(getattr(os.path, name), look) for name in ("exists", "isfile")})
        patch(builtins, open=open_file)
        patch(io, open=open_file)
        # The pathlib of Python 3.10 holds these functions itself.
        patch(getattr(pathlib, "_normal_accessor", None), open=open_file, **calls)
        with suppress(ImportError):
            import sqlite3

            patch(sqlite3, connect=self.wrap(sqlite3.connect, change))

    def wrap(self, function: Callable[..., Any], *uses: tuple[bool, bool] | None) -> Callable[..., Any]:
        """Routes a function's first arguments. Each use says whether it reads and writes, or is None for no path."""

        @wraps(function)
        def routed(*arguments: Any, **options: Any) -> Any:
            if any(name.endswith("dir_fd") and value is not None for name, value in options.items()):
                return function(*arguments, **options)
            used = zip(arguments, uses, strict=False)
            paths = [path if use is None else self._routed(path, *use) for path, use in used]
            return function(*paths, *arguments[len(paths) :], **options)

        return routed

    def _routed(self, given: Any, reads: bool, writes: bool) -> Any:
        if not isinstance(given, (str, bytes, os.PathLike)) or given in ("", ":memory:"):
            return given
        path = os.path.abspath(os.fsdecode(given))
        # A session must never be able to stand in for code.
        if path.endswith((".py", ".pyc")) or _is_special(path):
            return given
        routed = self.route(_name_of(path), path, reads, writes)
        return given if routed == path else routed


class WatchedFiles(Files):
    """For real play. It keeps the first contents of each file that the game both reads and writes."""

    def __init__(self, known: Iterable[str], on_kept: Callable[[dict[str, str | None]], None]) -> None:
        paths = [os.path.join(PROJECT, os.path.expanduser(name)) for name in known]
        self._before = {_name_of(path): _contents(path) for path in paths}
        self._read = set(self._before)
        self._on_kept = on_kept
        self.kept: dict[str, str | None] = {}
        """In base 64, or None for a file that was not there."""
        for name in self._before:
            self._keep(name)

    def route(self, name: str, path: str, reads: bool, writes: bool) -> str:
        was_kept = name in self._read and name in self._before
        if reads:
            self._read.add(name)
        if writes and name not in self._before:
            self._before[name] = _contents(path)
        if not was_kept and name in self._read and name in self._before:
            self._keep(name)
            self._on_kept(self.kept)
        return path

    def _keep(self, name: str) -> None:
        contents = self._before[name]
        if contents is not None and len(contents) > _LARGEST_KEPT:
            say(f"{name} is too large to keep in the recording, so a replay will read it as it then is")
        else:
            self.kept[name] = None if contents is None else b64encode(contents).decode()


class ScratchFiles(Files):
    """For a replay."""

    def __init__(self) -> None:
        self._recorded: dict[str, bytes | None] = {}
        self._copies: dict[str, str] = {}
        self._folder = os.path.join(tempfile.gettempdir(), _SCRATCH + os.urandom(8).hex())

    def begin_with(self, kept: dict[str, str | None]) -> None:
        self._recorded = {name: None if text is None else b64decode(text) for name, text in kept.items()}
        if any(self._recorded.values()):
            sys.addaudithook(_guard_unpickling)

    def route(self, name: str, path: str, reads: bool, writes: bool) -> str:
        if path.startswith(self._folder):
            return path
        if name not in self._copies and (writes or name in self._recorded):
            if not self._copies:
                self._make_folder()
            self._copies[name] = os.path.join(self._folder, f"{len(self._copies)}-{os.path.basename(path)}")
            contents = self._recorded[name] if name in self._recorded else _contents(path, limit=-1)
            if contents is not None:
                with io.BufferedWriter(io.FileIO(self._copies[name], "w")) as copy:
                    copy.write(contents)
        return self._copies.get(name, path)

    def clean_up(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _make_folder(self) -> None:
        """Also removes the old folders of replays that were killed, and so could not clean up."""
        os.mkdir(self._folder, 0o700)
        now = _stat(self._folder).st_mtime
        for entry in list(os.scandir(os.path.dirname(self._folder))):
            with suppress(OSError):
                if entry.name.startswith(_SCRATCH) and now - entry.stat().st_mtime > _SCRATCH_SECONDS:
                    shutil.rmtree(entry.path)


def _name_of(path: str) -> str:
    """A name that means the same on another machine."""
    if path.startswith(_HOME) and not path.startswith(f"{PROJECT}{os.sep}"):
        return "~/" + path.removeprefix(_HOME).replace(os.sep, "/")
    return from_project(path)


def _is_special(path: str) -> bool:
    """Whether it is a folder or a device."""
    try:
        return not stat.S_ISREG(_stat(path).st_mode)
    except (OSError, ValueError):
        return False


def _contents(path: str, limit: int = _LARGEST_KEPT + 1) -> bytes | None:
    try:
        with io.BufferedReader(io.FileIO(path)) as file:
            return file.read(limit)
    except OSError:
        return None


def _guard_unpickling(event: str, arguments: tuple[Any, ...]) -> None:
    """A saved file now comes from a session, and a pickle can name any function to call."""
    if event == "pickle.find_class":
        module, name = arguments
        found = getattr(sys.modules.get(module), name, None)
        if name not in _HARMLESS_TO_UNPICKLE.get(module, ()) and not (isinstance(found, type) and is_game_class(found)):
            raise PermissionError(f"a replay does not unpickle {module}.{name}, as it is not a class of the game's")
