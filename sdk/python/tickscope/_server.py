"""Answering the debugger's requests, as far as that is the same for every kind of game."""

import os
import sys
from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any, Protocol

from ._channel import Json
from ._column import Column
from ._context import Context
from ._input import Input
from ._scene import Scene, contents, image_data
from ._settings import MisfitError
from ._source import fault
from ._tracing import set_tracer
from ._view import Viewer
from ._watch import Watch

if TYPE_CHECKING:
    from ._debug import DebuggedStep


class Copy(Protocol):
    """A running game."""

    context: Context
    viewer: Viewer

    def shown(self) -> object:
        """What its view is made from."""

    def read_input(self, data: Json) -> Input: ...

    def draw(self) -> Scene | None: ...

    def edit(self, change: Json) -> None: ...


class Ticks(Protocol):
    """A request that has ticks played. It yields the inputs of each."""

    def __iter__(self) -> Iterator[list[Input]]: ...

    def reply(self, error: BaseException | None = None) -> Json: ...


def failure(error: Exception) -> Json:
    """The reply to a request that raised."""
    return {"error": {"message": str(error)}} if isinstance(error, MisfitError) else {"fault": fault(error)}


class Server:
    """Answers for one copy of a game. Whoever owns the loop plays the `Ticks`."""

    def __init__(self, copy: Copy) -> None:
        self.copy = copy
        self._sent_images: set[str] = set()
        self._debugged: DebuggedStep | None = None

    def created(self) -> Json:
        """The result of `create`."""
        log = self.copy.context.take_log()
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
                case "debug":
                    # Imported late, as pdb is slow to load.
                    from ._debug import debugged_step

                    self._debugged = debugged_step(request)
                    return {"ok": self._debugged.target}
                case _:
                    return "unsupported"
        except Exception as error:
            return failure(error)

    def ticks_of(self, request: Json, can_draw: bool) -> Ticks:
        """For `run` and `watch`."""
        if request["request"] == "watch":
            return _WatchedTick(request, self.copy)
        batch, debugged, self._debugged = Batch(request, self, can_draw), self._debugged, None
        return batch if debugged is None else _DebuggedTicks(batch, debugged)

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
                    copy.context.begin_log(self._request["gather"])
                yield inputs
                self._gather()
                self._played += 1
                if perf_counter() > deadline:
                    return

    def reply(self, error: BaseException | None = None) -> Json:
        """What was gathered, up to the tick that raised if one did."""
        copy = self._server.copy
        copy.context.take_log()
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
        log = server.copy.context.take_log()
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


class _WatchedTick:
    def __init__(self, request: Json, copy: Copy) -> None:
        self._request, self._copy = request, copy

    def __iter__(self) -> Iterator[list[Input]]:
        inputs = [self._copy.read_input(data) for data in self._request["inputs"]]
        self._watch = Watch(self._copy.shown, self._request["path"], self._copy.viewer)
        self._watch.begin()
        yield inputs

    def reply(self, error: BaseException | None = None) -> Json:
        set_tracer(None)
        return {"ok": self._watch.result()} if error is None else {"fault": fault(error)}


class _DebuggedTicks:
    def __init__(self, batch: Batch, debugged: "DebuggedStep") -> None:
        self._batch, self._debugged = batch, debugged

    def __iter__(self) -> Iterator[list[Input]]:
        self._debugged.begin()
        yield from self._batch

    def reply(self, error: BaseException | None = None) -> Json:
        self._debugged.end()
        return self._batch.reply(error)


def _end_output() -> None:
    """Tells the debugger that what has been printed belongs to the tick just played."""
    sys.stdout.flush()
    os.write(1, b"\x1e")
