"""Serving a `Spec` to the debugger."""

import sys
from pathlib import Path
from typing import Any, NoReturn

from . import _snapshot
from ._channel import ADDRESS, Channel, Json
from ._context import entered
from ._run import Run
from ._server import Server, Ticks, failure
from ._source import main_file
from ._spec import AnySpec, describe


def under_debugger() -> bool:
    """Whether the debugger started this process, which should then `serve` instead of running its own loop."""
    return ADDRESS is not None


def serve(spec: AnySpec) -> NoReturn:
    """Runs the game for the debugger that started this process, and exits when that is done with it."""
    if ADDRESS is None:
        sys.exit(
            f"{spec.name} is run by the debugger: `tickscope --project FOLDER`, where FOLDER/tickscope.ron "
            f'says (run: ["python3", "{Path(main_file()).name}"])'
        )
    channel, child = Channel(ADDRESS), _Child(spec)
    while True:
        channel.send(child.answer(channel.receive()))


def play(spec: AnySpec, *, size: tuple[int, int] = (960, 640), report_key: str = "F8") -> None:
    """Plays and records the game in a pygame window. Under the debugger it is `serve`, and needs no pygame."""
    if ADDRESS is not None:
        serve(spec)
    try:
        from ._window import play_in_window
    except ModuleNotFoundError as error:
        if error.name != "pygame":
            raise
        sys.exit(f"To play {spec.name} here, `pip install pygame-ce`; or debug it with `tickscope --project FOLDER`")
    play_in_window(spec, size, report_key)


class _Child:
    _run: Run[Any, Any, Any]
    _server: Server

    def __init__(self, spec: AnySpec) -> None:
        self._spec = spec
        self._types: _snapshot.Types | None = None

    def answer(self, request: Json) -> Json:
        try:
            match request["request"]:
                case "describe":
                    return {"ok": {"games": [describe(self._spec)]}}
                case "create":
                    return {"ok": self._create(request)}
                case "run" | "watch":
                    return self._play(self._server.ticks_of(request, self._spec.draw is not None))
                case "save" if self._spec.restore:
                    return {"ok": self._save()}
                case "view" | "draw" | "edit" | "debug":
                    return self._server.answer(request)
                case _:
                    return "unsupported"
        except Exception as error:
            return failure(error)

    def _create(self, request: Json) -> Json:
        run, saved = Run(self._spec, request["setup"]), request.get("from")
        if saved is None or self._types is None:
            run.context.begin_log(request if saved is None else {})
            run.create()
        if self._spec.restore and self._types is None:
            self._types = _snapshot.Types(self._spec.types, run.state)
        if saved is not None and self._types is not None:
            run.state = _snapshot.load(saved["state"]["json"], self._types)
            run.game.tick = saved.get("tick") or 0
            run.context.streams = dict(saved.get("streams") or ())
            run.context.begin_log(request)
        self._run, self._server = run, Server(run)
        return self._server.created()

    def _play(self, batch: Ticks) -> Json:
        step = self._run.step
        try:
            with entered(self._run.context):
                for inputs in batch:
                    step(inputs)
        except Exception as error:
            return batch.reply(error)
        return batch.reply()

    def _save(self) -> Json:
        run = self._run
        assert self._types is not None
        state, view = _snapshot.save(run.state, self._types), self._server.view()
        saved = {"state": {"json": state}, "streams": sorted(run.context.streams.items()), "tick": run.game.tick}
        return saved if view == state else saved | {"view": {"json": view}}
