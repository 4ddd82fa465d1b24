"""Answering `debug`: the next step stops on a line of the game's, in pdb or for an editor."""

import pdb
import sys
from types import FrameType
from typing import Any, Protocol

from ._channel import Json
from ._debugpy import EditorStep
from ._settings import MisfitError
from ._source import PROJECT, game_file
from ._tracing import Tracer, set_tracer


class DebuggedStep(Protocol):
    target: Json
    """How the user reaches its debugger."""

    def begin(self) -> None: ...

    def end(self) -> None: ...


def debugged_step(request: Json) -> DebuggedStep:
    at = None
    if request.get("at"):
        file, line = request["at"]
        if not (PROJECT / file).is_file() or (own := game_file(str(PROJECT / file))) is None:
            raise MisfitError(f"{file} is not one of the game's files")
        at = own, line
    return EditorStep(at) if request.get("attach") else _TerminalStep(at)


class _Pdb(pdb.Pdb):
    def set_quit(self) -> None:
        """An exception would be the game's crash, or be caught by it, so the tick is played to its end."""
        self.breaks = {}
        self.set_continue()


class _TerminalStep:
    def __init__(self, at: tuple[str, int] | None) -> None:
        self.target: Json = "terminal"
        self._at = at
        self._has_stopped = False

    def begin(self) -> None:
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
        debugger = _Pdb(skip=["tickscope", "tickscope.*"], nosigint=True)
        debugger.set_trace(frame)
        # By itself it would stop only after this line.
        debugger.set_step()
        debugger.trace_dispatch(frame, "line", None)
        return frame.f_trace
