"""`debug` with an editor, which the test stands in for."""

import itertools
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from test_debug import ADAPTED, DEFINED


class Editor:
    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
            self.stream = connection.makefile("rwb")
        self.numbers = itertools.count(1)

    def send(self, command, **arguments):
        message = {"seq": next(self.numbers), "type": "request", "command": command, "arguments": arguments}
        body = json.dumps(message).encode()
        self.stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.stream.flush()

    def wait_for(self, name):
        while True:
            length = int(self.stream.readline().split(b":")[1])
            self.stream.readline()
            message = json.loads(self.stream.read(length))
            if name in (message.get("event"), message.get("command")):
                return message.get("body")


@pytest.mark.parametrize(
    ("game", "at", "line"), [(DEFINED, ["game.py", 5], 5), (ADAPTED, None, 6)], ids=["at", "first"]
)
def test_the_step_waits_for_the_editor_and_stops(project, game, at, line):
    child = project.started(game)
    editor = Editor(child.ask("debug", at=at, attach=True)["ok"]["adapter"])
    with ThreadPoolExecutor() as pool, editor.stream:
        batch = pool.submit(child.run, 1)
        editor.send("initialize", adapterID="test")
        editor.send("attach", justMyCode=True)
        editor.wait_for("initialized")
        editor.send("configurationDone")
        thread = editor.wait_for("stopped")["threadId"]
        editor.send("stackTrace", threadId=thread)
        assert editor.wait_for("stackTrace")["stackFrames"][0]["line"] == line
        editor.send("continue", threadId=thread)
        assert batch.result()["ticks"] == 1
    child.close()
