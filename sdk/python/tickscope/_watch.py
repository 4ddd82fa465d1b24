"""Answering `watch`: one value of the view is read again after each line of the game's code."""

from collections.abc import Callable
from time import perf_counter
from types import FrameType
from typing import Any

from ._channel import Json, to_json
from ._column import MISSING, Column, find_key
from ._forms import LEAVES, Kind, form_of
from ._paths import key_name
from ._source import game_file, game_frames
from ._tracing import Tracer, set_tracer
from ._view import Viewer

_MAX_WRITES = 1000
_MAX_SECONDS = 20

_TOO_LONG = "The tick has too many lines or writes to follow to its end. Ask about a smaller value, or give a `view`."
_UNSEEN = (
    "The value also changed where it could not be watched: outside the game's own code, "
    "or as a local of a function that began or ended in this tick."
)


class Watch:
    def __init__(self, shown: Callable[[], object], path: list[Json], viewer: Viewer) -> None:
        self._shown, self._path, self._viewer = shown, path, viewer
        self._value = self._read()
        self._writes: list[Json] = []
        self._missing: str | None = None
        self._deadline = perf_counter() + _MAX_SECONDS
        self._frame: FrameType | None = None
        """The game's innermost running function. It answers for what the libraries that it calls do."""
        self._line = 0
        self._writer: FrameType | None = None
        """The function that made the last write, until it leaves that line."""

    def begin(self) -> None:
        self._move_to(next(game_frames(), None))
        set_tracer(self._trace)

    def result(self) -> Json:
        self._move_to(None)
        self._check()
        return {"writes": self._writes, "missing": self._missing}

    def _trace(self, frame: FrameType, event: str, _: Any) -> Tracer | None:
        if not game_file(frame.f_code.co_filename):
            # The call may end an adapted game's tick, after which the view has other functions' variables.
            if frame.f_back is self._frame:
                self._check()
            return None
        self._check()
        if frame is self._writer:
            self._writer = None
        self._move_to(_caller_of(frame) if event == "return" else frame)
        return self._trace

    def _move_to(self, frame: FrameType | None) -> None:
        self._frame, self._line = frame, frame.f_lineno if frame else 0

    def _check(self) -> None:
        if self._missing == _TOO_LONG:
            return
        if perf_counter() > self._deadline or len(self._writes) > _MAX_WRITES:
            del self._writes[_MAX_WRITES:]
            self._missing = _TOO_LONG
            set_tracer(None)
            return
        try:
            old, new = self._value, self._read()
        except Exception:  # A view need not work on a state that is half way through a step.
            return
        if _text(old) == _text(new):
            return
        self._value = new
        if self._frame is None:
            self._missing = _UNSEEN
            return
        if self._frame is self._writer:
            # One line is one write. A list is empty while `sort` calls its key, for example.
            old = self._writes.pop().get("old", MISSING)
        self._writer = None if _text(old) == _text(new) else self._frame
        if self._writer is not None:
            self._add_write(old, new, self._writer)

    def _add_write(self, old: Json, new: Json, writer: FrameType) -> None:
        stack = [
            {"function": frame.f_code.co_name, "file": game_file(frame.f_code.co_filename), "line": frame.f_lineno}
            for frame in game_frames(writer)
        ]
        stack[0]["line"] = self._line
        values = {name: value for name, value in (("old", old), ("new", new)) if value is not MISSING}
        self._writes.append(values | {"stack": stack})

    def _read(self) -> Json:
        state = self._shown()
        steps: list[str | int] = []
        for step in self._path:
            steps.append(_index_of_id(_follow(state, steps), step) if isinstance(step, dict) else step)
        return Column(steps, self._viewer).read(state)


def _caller_of(frame: FrameType) -> FrameType | None:
    return next(game_frames(frame.f_back), None) if frame.f_back else None


def _text(value: Json) -> str:
    """1, 1.0 and True are equal in Python, but not in the view."""
    return "" if value is MISSING else to_json(value)


def _follow(value: object, steps: list[str | int]) -> object:
    for step in steps:
        form = form_of(value)
        if form.kind in LEAVES:
            return MISSING
        opened = form.open(value)
        key = find_key(form.kind, opened, step)
        value = MISSING if key is MISSING else opened[key]
    return value


def _index_of_id(items: object, step: Json) -> int:
    form = form_of(items)
    ids = (_follow(item, [step["field"]]) for item in (form.open(items) if form.kind is Kind.LIST else ()))
    return next((index for index, found in enumerate(ids) if str(key_name(found)) == str(step["id"])), -1)
