"""Traces, for a game that is not deterministic."""

import json
import os
from pathlib import Path

from ._channel import Json, to_json
from ._view import Viewer


class Trace:
    """Writes a state a line to a file, which the debugger opens with no project."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = Path(path).open("w", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._viewer = Viewer()
        self._tick = 0

    def write(self, state: object) -> None:
        """Adds the next tick."""
        fields = _plain(self._viewer.show(state))
        if not isinstance(fields, dict):
            fields = {"value": fields}
        self._file.write(to_json({"@tick" if "tick" in fields else "tick": self._tick} | fields) + "\n")
        self._tick += 1

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "Trace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _plain(view: Json) -> Json:
    """A view without the protocol's tags, which a trace does not have."""
    if isinstance(view, list):
        return [_plain(item) for item in view]
    if not isinstance(view, dict):
        return view
    if len(view) == 1:
        ((tag, inner),) = view.items()
        if tag in ("$f64", "$int"):
            return inner
        if tag in ("$map", "$object"):
            return {_key(_plain(key)): _plain(item) for key, item in inner}
    return {name: _plain(item) for name, item in view.items()}


def _key(key: Json) -> str:
    return key if isinstance(key, str) else json.dumps(key)
