"""The connection to the debugger."""

import json
import os
import socket
import sys
from collections.abc import Callable
from io import TextIOWrapper
from typing import Any, NoReturn

Json = Any

# Taken out of the environment, so that a program which the game starts does not answer in its place.
ADDRESS = os.environ.pop("TICKSCOPE_CONNECT", None)

if ADDRESS:
    # Set on import, because a game may open its window before it calls the SDK.
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False).encode


class Channel:
    def __init__(self, address: str, clean_up: Callable[[], None] = lambda: None) -> None:
        self._clean_up = clean_up
        port, _, token = address.partition(":")
        self._socket = socket.create_connection(("127.0.0.1", int(port)))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = self._socket.makefile("rb")
        if isinstance(sys.stdout, TextIOWrapper):
            # A crash must not take the last lines with it.
            sys.stdout.reconfigure(line_buffering=True, encoding="utf-8", errors="replace")
        self.send({"protocol": 1, "token": token})

    def send(self, message: Json) -> None:
        body = to_json(message).encode()
        try:
            self._socket.sendall(len(body).to_bytes(4, "little") + body)
        except ConnectionError:
            self._exit()

    def receive(self) -> Json:
        """The next request. The process ends when the debugger hangs up."""
        return json.loads(self._read(int.from_bytes(self._read(4), "little")))

    def _read(self, count: int) -> bytes:
        try:
            data = self._reader.read(count)
        except ConnectionError:
            self._exit()
        if len(data) < count:
            self._exit()
        return data

    def _exit(self) -> NoReturn:
        self._clean_up()
        # Not SystemExit, which would unwind through the game's own loop, and could be caught there.
        os._exit(0)
