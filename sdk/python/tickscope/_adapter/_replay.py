"""Inputs from the debugger. It is answered from inside the game's call that ends a tick."""

from collections.abc import Generator

from .._channel import Channel, Json
from .._input import Input
from .._server import Server, failure
from ._copy import AdaptedCopy
from ._files import ScratchFiles


class Replay:
    is_real = False

    def __init__(self, copy: AdaptedCopy, address: str) -> None:
        self.files = ScratchFiles()
        self._copy = copy
        self._channel = Channel(address, self.files.clean_up)
        self._inputs = self._serve()
        # This returns once the debugger has asked for a game, whose tick 0 the program then goes on to make.
        next(self._inputs)

    def next_input(self, offered: Input | None, least_length: float) -> Input:
        return next(self._inputs)

    def end(self, error: BaseException | None) -> None:
        """The program is over, and the debugger may still ask for more ticks: they change nothing."""
        tick = self._copy.game.tick
        if error is None and tick == 0:
            error = RuntimeError("the game ended before it showed a frame or called `tickscope.frame`")
        while error is None:
            next(self._inputs)
            self._copy.viewer.warn("quit", f"The game quit at tick {tick}, and stays as it was from there on.")
        while True:
            self._inputs.throw(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    def _serve(self) -> Generator[Input, None, None]:
        channel, server = self._channel, Server(self._copy)
        self._await_create()
        try:
            yield Input()
            reply = {"ok": server.created()}
        except Exception as error:
            reply = failure(error)
        while True:
            channel.send(reply)
            request = channel.receive()
            if request["request"] not in ("run", "watch"):
                reply = self._answer(request, server)
                continue
            batch = server.ticks_of(request, self._copy.description["picture"])
            try:
                for inputs in batch:
                    yield inputs[0]
                reply = batch.reply()
            except Exception as error:
                reply = batch.reply(error)

    def _await_create(self) -> None:
        while True:
            request = self._channel.receive()
            if request["request"] != "create":
                self._channel.send(self._answer(request, None))
                continue
            try:
                self._copy.start(request["setup"])
                self.files.begin_with(self._copy.world["files"])
            except Exception as error:
                self._channel.send(failure(error))
            else:
                self._copy.context.begin_log(request)
                return

    def _answer(self, request: Json, server: Server | None) -> Json:
        if request["request"] == "describe":
            return {"ok": {"games": [self._copy.description]}}
        return "unsupported" if server is None else server.answer(request)
