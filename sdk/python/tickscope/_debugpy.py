"""A step that an editor debugs. debugpy's own API stops only in its caller, so this uses the pydevd that it brings."""

import os
import sys
from importlib import import_module
from types import FrameType
from typing import Any

from ._channel import Json
from ._settings import MisfitError
from ._source import PROJECT, game_file

# Where editors look by default.
_PORT = 5678
# The editor's own count up from 0.
_BREAKPOINT_ID = 1_000_000


class EditorStep:
    def __init__(self, at: tuple[str, int] | None) -> None:
        self.target: Json = {"adapter": _PORT}
        self._at = at
        os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
        try:
            self._debugpy = import_module("debugpy")
        except ImportError:
            raise MisfitError("an editor attaches through debugpy: `pip install debugpy`") from None
        try:
            self._debugpy.listen(("127.0.0.1", _PORT))
        except RuntimeError as error:
            raise MisfitError(f"debugpy cannot listen on port {_PORT}: {error}") from None
        self._pydevd = import_module("pydevd")

    def begin(self) -> None:
        self._debugpy.wait_for_client()
        if self._at is None:
            sys.setprofile(self._stop_on_entry)
            return
        file, line = self._at
        import_module("_pydevd_bundle.pydevd_api").PyDevdAPI().add_breakpoint(
            self._pydevd.get_global_debugger(),
            str(PROJECT / file),
            "python-line",
            _BREAKPOINT_ID,
            line,
            condition=None,
            func_name="None",
            expression=None,
            suspend_policy="ALL",
            hit_condition=None,
            is_logpoint=False,
        )

    def end(self) -> None:
        sys.setprofile(None)

    def _stop_on_entry(self, frame: FrameType, event: str, _: Any) -> None:
        """The game's code is entered by a call of its step, or by a return to an adapted game's loop."""
        entered = {"call": frame, "return": frame.f_back}.get(event)
        if entered is not None and game_file(entered.f_code.co_filename):
            sys.setprofile(None)
            self._pydevd.settrace(suspend=True, stop_at_frame=entered)
