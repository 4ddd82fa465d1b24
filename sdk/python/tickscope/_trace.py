"""Traces, for a game that is not deterministic."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from ._channel import Json, to_json
from ._forms import valid_text
from ._scene import Scene, contents, image_data, image_id
from ._view import Viewer


class Trace:
    """Writes a state a line to a file, which the debugger opens with no project.

    What is reported or drawn goes with the next state that is written.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = Path(path).open("w", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._viewer = Viewer()
        self._tick = 0
        self._y_up = False
        self._extras: dict[str, Json] = {}
        self._written_images: set[str] = set()
        self.scene = Scene()
        """What is drawn with the next state. Each `write` begins a new one."""

    def view(
        self,
        *,
        rate: float | None = None,
        plane: Literal["xy", "xz", "yz", "zy"] | None = None,
        y_up: bool | None = None,
        position: str | Sequence[str] = (),
        id_fields: Sequence[str] = (),
        backdrop: Callable[[Scene], object] | None = None,
    ) -> None:
        """Says how the trace is shown. `backdrop` draws, once, what lies behind every tick."""
        if self._tick > 0:
            raise RuntimeError("call view() before the first write()")
        self._y_up = bool(y_up)
        scene = Scene()
        if backdrop:
            backdrop(scene)
        view = {"rate": rate, "plane": plane, "y_up": y_up, "position": position, "id_fields": id_fields}
        self._extras["@view"] = self._show(view) | {"backdrop": self._drawn(scene) or None}

    def event(self, name: str, /, **fields: object) -> None:
        """Reports that something happened. The fields are copied now."""
        self._add("@events", {"name": valid_text(name), "fields": self._show(fields)})

    def input(self, controls: object) -> None:
        """A dict of buttons, and of axes from -1 to 1, or a list of the buttons held; or one of those a player."""
        self._extras["@input"] = self._show(controls)

    def log(self, *values: object) -> None:
        """As `print`, but to the Events panel."""
        self._add("@log", valid_text(" ".join(map(str, values))))

    def random(self, stream: str, result: float) -> float:
        """Notes a draw that should be even from 0 to 1, and gives it back."""
        self._add("@rng", {"stream": valid_text(stream), "result": self._show(result)})
        return result

    def write(self, state: object) -> None:
        """Adds the next tick."""
        fields = self._show(state)
        if not isinstance(fields, dict):
            fields = {"value": fields}
        if drawn := self._drawn(self.scene):
            self._extras["@draw"] = drawn
        line = {"@tick" if "tick" in fields else "tick": self._tick} | fields | self._extras
        self._file.write(to_json(line) + "\n")
        self._tick += 1
        self._extras = {}
        self.scene = Scene()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "Trace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _show(self, value: object) -> Json:
        return _plain(self._viewer.show(value))

    def _add(self, key: str, item: Json) -> None:
        self._extras.setdefault(key, []).append(item)

    def _drawn(self, scene: Scene) -> Json:
        """Shapes alone are a list, for the debugger marks the state's positions only over a list."""
        whole, surfaces = contents(scene)
        for name, surface in surfaces.items():
            # The game's own picture has no id, and in a trace it needs one.
            written_name = name or image_id(surface)
            if not name:
                for shape in whole["shapes"]:
                    if shape.get("image") == "":
                        shape["image"] = written_name
            if written_name not in self._written_images:
                self._written_images.add(written_name)
                self._extras.setdefault("@images", {})[written_name] = image_data(surface)
        if any(part for key, part in whole.items() if key != "shapes"):
            return whole | {"y_up": whole.get("y_up", False) or self._y_up}
        return whole["shapes"]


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
