"""Answering the debugger's requests, as far as that is the same for every kind of game."""

import os
import sys
from collections.abc import Iterator
from time import perf_counter
from typing import Any, Protocol

from ._channel import Json
from ._column import Column
from ._context import Context
from ._input import Input
from ._scene import Scene, contents, image_data
from ._settings import MisfitError
from ._source import fault
from ._view import Viewer


class Copy(Protocol):
    """A running game."""

    context: Context
    viewer: Viewer

    def shown(self) -> object:
        """What its view is made from."""

    def read_input(self, data: Json) -> Input: ...

    def draw(self) -> Scene | None: ...

    def edit(self, change: Json) -> None: ...


def failure(error: Exception) -> Json:
    """The reply to a request that raised."""
    return {"error": {"message": str(error)}} if isinstance(error, MisfitError) else {"fault": fault(error)}


class Server:
    """Answers for one copy of a game. Whoever owns the loop plays the ticks of each `Batch`."""

    def __init__(self, copy: Copy) -> None:
        self.copy = copy
        self._sent_images: set[str] = set()

    def created(self) -> Json:
        """The result of `create`."""
        log, self.copy.context.log = self.copy.context.log, None
        # This also finds out whether the state is too tangled for columns.
        self.view()
        result = {"warnings": self.copy.viewer.new_warnings()}
        return result if log is None else result | {"log": log}

    def answer(self, request: Json) -> Json:
        try:
            match request["request"]:
                case "view":
                    return {"ok": self.view()}
                case "draw" if (scene := self.scene()) is not None:
                    return {"ok": scene}
                case "edit":
                    self.copy.edit(request["change"])
                    return {"ok": None}
                case _:
                    return "unsupported"
        except Exception as error:
            return failure(error)

    def view(self) -> Json:
        return self.copy.viewer.show(self.copy.shown())

    def scene(self) -> Json:
        scene = self.copy.draw()
        if scene is None:
            return None
        data, surfaces = contents(scene)
        images = {name: image_data(surface) for name, surface in surfaces.items() if name not in self._sent_images}
        self._sent_images = set(surfaces) - {""}
        return data | {"images": images}


class Batch:
    """A `run` request. It yields the inputs of each tick, and gathers from that tick when asked for the next."""

    def __init__(self, request: Json, server: Server, can_draw: bool) -> None:
        self._request = request
        self._server = server
        self._played = 0
        gather, viewer = request["gather"], server.copy.viewer
        paths = gather.get("paths") or []
        wanted = {
            "logs": gather.get("log"),
            "views": gather.get("view") or (paths and viewer.tangled),
            "scenes": gather.get("scene") and can_draw,
        }
        self._lists: dict[str, list[Json]] = {name: [] for name, is_wanted in wanted.items() if is_wanted}
        self._columns = [] if viewer.tangled else [Column(path["steps"], viewer) for path in paths]

    def __iter__(self) -> Iterator[list[Input]]:
        copy, wants_log = self._server.copy, "logs" in self._lists
        deadline = perf_counter() + self._request["milliseconds"] / 1000
        for step in self._request["steps"]:
            inputs = [copy.read_input(data) for data in step["inputs"]]
            for _ in range(step["ticks"]):
                if wants_log:
                    copy.context.log = {}
                yield inputs
                self._gather()
                self._played += 1
                if perf_counter() > deadline:
                    return

    def reply(self, error: BaseException | None = None) -> Json:
        """What was gathered, up to the tick that raised if one did."""
        copy = self._server.copy
        copy.context.log = None
        result: dict[str, Any] = {"ticks": self._played, "warnings": copy.viewer.new_warnings()}
        result |= {name: entries[: self._played] for name, entries in self._lists.items()}
        if self._columns:
            result["columns"] = [column.result(self._played) for column in self._columns]
        if error is not None:
            result["fault"] = fault(error)
        return {"ok": result}

    def _gather(self) -> None:
        server, lists = self._server, self._lists
        if self._columns:
            shown = server.copy.shown()
            for column in self._columns:
                column.gather(shown)
        if not lists:
            return
        log, server.copy.context.log = server.copy.context.log, None
        if "views" in lists:
            lists["views"].append(server.view())
        if "scenes" in lists:
            lists["scenes"].append(self._scene_or_none())
        if "logs" in lists:
            lists["logs"].append(log)
            _end_output()

    def _scene_or_none(self) -> Json:
        try:
            return self._server.scene()
        except Exception:  # The debugger gets the reason when it asks for that tick alone.
            return None


def _end_output() -> None:
    """Tells the debugger that what has been printed belongs to the tick just played."""
    sys.stdout.flush()
    os.write(1, b"\x1e")
