"""Which code is the game's, and places in it."""

import os
import sys
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType

from ._channel import ADDRESS, Json

_SDK = Path(__file__).resolve().parent
_STANDARD_LIBRARY = Path(os.__file__).resolve().parent
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_STACK_LIMIT = 40


def main_file() -> str:
    return getattr(sys.modules["__main__"], "__file__", None) or "<none>"


def _find_project() -> Path:
    above = () if ADDRESS else Path(main_file()).resolve().parents
    return next((folder for folder in above if (folder / "tickscope.ron").is_file()), Path.cwd())


PROJECT = _find_project()


def from_project(path: str | Path) -> str:
    try:
        return Path(os.path.relpath(path, PROJECT)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(path).name


@cache
def game_file(filename: str) -> str | None:
    """A source file's path from the project's folder, or None if it belongs to Python, a library or the SDK."""
    if filename.startswith("<"):
        return None
    path = Path(os.path.realpath(filename))
    if _SDK in path.parents or _STANDARD_LIBRARY in path.parents or _PACKAGE_FOLDERS.intersection(path.parts):
        return None
    return from_project(path)


def is_game_module(module: object) -> bool:
    filename = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(filename, str) and game_file(filename) is not None


def is_game_class(kind: type) -> bool:
    return kind.__module__ == "__main__" or is_game_module(sys.modules.get(kind.__module__))


def game_modules() -> list[ModuleType]:
    return [module for module in list(sys.modules.values()) if is_game_module(module)]


def game_frames(innermost: FrameType | None = None) -> Iterator[FrameType]:
    """The game's running functions, innermost first."""
    frame: FrameType | None = innermost or sys._getframe(1)
    while frame is not None:
        if game_file(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def site() -> tuple[str, int, int]:
    """The file, line and column from which the game called the SDK."""
    for frame in game_frames():
        return game_file(frame.f_code.co_filename) or "", frame.f_lineno, 1
    return "<unknown>", 1, 1


def fault(error: BaseException) -> Json:
    """An exception as the debugger shows it: without the SDK's frames, and without absolute paths."""
    result = {"message": _without_folders(_summary(error))}
    stack = []
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(os.path.realpath(frame.filename))
        if file := game_file(frame.filename):
            result.setdefault("location", f"{file}:{frame.lineno}")
            stack.append(f"{file}:{frame.lineno} in {frame.name}\n    {frame.line}")
        elif _SDK not in path.parents and not frame.filename.startswith("<"):
            stack.append(f"{path.parent.name}/{path.name}:{frame.lineno} in {frame.name}")
    del stack[_STACK_LIMIT:]
    if error.__cause__ is not None:
        stack.append(f"caused by {_summary(error.__cause__)}")
    if stack:
        result["stack"] = _without_folders("\n".join(stack))
    return result


def _summary(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def _without_folders(text: str) -> str:
    for folder, short in ((PROJECT, "."), (Path(os.path.expanduser("~")), "~")):
        if folder.name:
            text = text.replace(str(folder), short)
    return text.encode(errors="replace").decode()
