"""Answering `debug`: the next step stops on a line of the game's, in pdb or for an editor."""

import importlib
import os
import pdb
import sys
from types import FrameType
from typing import Any, Protocol

from ._channel import Json
from ._settings import MisfitError
from ._source import PROJECT, game_file
from ._tracing import Tracer, set_tracer

# Where editors look by default.
_ATTACH_PORT = 5678


class _Debugger(Protocol):
    target: Json
    """How the user reaches it."""

    def wait(self) -> None: ...

    def stop_in(self, frame: FrameType) -> Tracer | None:
        """Takes over from a tracer, on the line that is about to run. Gives the frame's next tracer."""


class _Terminal(pdb.Pdb):
    target: Json = "terminal"

    def wait(self) -> None:
        """The user is at the terminal already."""

    def stop_in(self, frame: FrameType) -> Tracer | None:
        self.set_trace(frame)
        self.set_step()
        self.trace_dispatch(frame, "line", None)
        return frame.f_trace

    def set_quit(self) -> None:
        """An exception would be the game's crash, or be caught by it, so the tick is played to its end."""
        self.breaks = {}
        self.set_continue()


class _Editor:
    def __init__(self) -> None:
        self.target: Json = {"adapter": _ATTACH_PORT}
        os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
        try:
            self._debugpy = importlib.import_module("debugpy")
        except ImportError:
            raise MisfitError("an editor attaches through debugpy: `pip install debugpy`") from None
        try:
            self._debugpy.listen(("127.0.0.1", _ATTACH_PORT))
        except RuntimeError as error:
            raise MisfitError(f"debugpy cannot listen on port {_ATTACH_PORT}: {error}") from None
        self._pydevd = importlib.import_module("pydevd")
        # It would warn of the tracer that finds the line.
        importlib.import_module("pydevd_tracing").restore_sys_set_trace_func()

    def wait(self) -> None:
        self._debugpy.wait_for_client()

    def stop_in(self, frame: FrameType) -> Tracer | None:
        # `debugpy.breakpoint` can stop only in its caller.
        self._pydevd.settrace(suspend=True, stop_at_frame=frame)
        if frame.f_trace is not None:
            frame.f_trace(frame, "line", None)
        return frame.f_trace


class DebuggedStep:
    def __init__(self, request: Json) -> None:
        self._at: tuple[str, int] | None = None
        if request.get("at"):
            file, line = request["at"]
            if not (PROJECT / file).is_file() or (own := game_file(str(PROJECT / file))) is None:
                raise MisfitError(f"{file} is not one of the game's files")
            self._at = own, line
        self.debugger: _Debugger = (
            _Editor() if request.get("attach") else _Terminal(skip=["tickscope", "tickscope.*"], nosigint=True)
        )
        self._has_stopped = False

    def begin(self) -> None:
        self.debugger.wait()
        set_tracer(self._trace)

    def end(self) -> None:
        set_tracer(None)
        if not self._has_stopped:
            place = f"{self._at[0]}:{self._at[1]}" if self._at else "any of the game's code"
            print(f"This tick did not reach {place}.", file=sys.stderr)

    def _trace(self, frame: FrameType, event: str, _: Any) -> Tracer | None:
        file = game_file(frame.f_code.co_filename)
        if file is None:
            return None
        if event != "line" or self._at not in (None, (file, frame.f_lineno)):
            return self._trace
        self._has_stopped = True
        set_tracer(None)
        return self.debugger.stop_in(frame)
