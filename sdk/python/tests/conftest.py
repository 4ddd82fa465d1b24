"""Projects in a temporary folder, and three ways to run one: by the debugger, by the protocol, and for real."""

import csv
import json
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SDK = Path(__file__).resolve().parent.parent
ENVIRONMENT = os.environ | {"PYTHONPATH": str(SDK), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
ENVIRONMENT.pop("PYTHONHASHSEED", None)


class Child:
    """A game's process, spoken to as the debugger would."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(30)
            environment = ENVIRONMENT | {"TICKSCOPE_CONNECT": f"{listener.getsockname()[1]}:token"}
            self.process = subprocess.Popen(
                [sys.executable, "game.py"], cwd=folder, env=environment, stdout=subprocess.PIPE
            )
            connection, _ = listener.accept()
        with connection:
            connection.settimeout(30)
            self.stream = connection.makefile("rwb")
        assert self.receive() == {"protocol": 1, "token": "token"}
        (self.description,) = self.ask("describe")["ok"]["games"]

    def receive(self):
        return json.loads(self.stream.read(int.from_bytes(self.stream.read(4), "little")))

    def ask(self, request, **fields):
        body = json.dumps({"request": request, **fields}).encode()
        self.stream.write(len(body).to_bytes(4, "little") + body)
        self.stream.flush()
        return self.receive()

    def create(self, saved=None, **changes):
        setup = {"seed": "1", "players": 1, "level": self.description["level"], "tuning": self.description["tuning"]}
        setup |= {name: {"json": value} for name, value in changes.items()}
        return self.ask("create", setup=setup, log=True, **{"from": saved})

    def run(self, *steps, **gather):
        """Each step is an input, or a number of ticks without any."""
        steps = [{"ticks": s, "inputs": [{}]} if isinstance(s, int) else {"ticks": 1, "inputs": [s]} for s in steps]
        return self.ask("run", steps=steps, gather=gather, milliseconds=60_000)["ok"]

    def view(self):
        return self.ask("view")["ok"]

    def close(self):
        """Hangs up, and returns what the game printed."""
        self.stream.close()
        return self.process.communicate(timeout=30)[0]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.children = []
        (folder / "tickscope.ron").write_text(f'(run: [{json.dumps(sys.executable)}, "game.py"])')

    def write(self, *parts, name="game.py"):
        (self.folder / name).write_text("".join(textwrap.dedent(part).lstrip("\n") for part in parts), "utf-8")

    def change(self, old, new):
        source = (self.folder / "game.py").read_text("utf-8")
        assert old in source
        self.write(source.replace(old, new))

    def place_of(self, text):
        lines = (self.folder / "game.py").read_text("utf-8").splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)

    def child(self):
        self.children.append(Child(self.folder))
        return self.children[-1]

    def started(self, *parts):
        """Writes a game, and returns it at tick 0."""
        self.write(*parts)
        child = self.child()
        assert "ok" in (reply := child.create()), reply
        return child

    def play(self, status=0):
        return self._run([sys.executable, "game.py"], status)

    def tickscope(self, *arguments, status=0, typed=""):
        program = os.environ.get("TICKSCOPE") or pytest.fail("set TICKSCOPE to the tickscope program")
        return self._run([os.path.abspath(program), "--project", ".", *arguments], status, typed)

    def run(self, inputs, status=0):
        self.write(inputs, name="inputs.txt")
        return self.tickscope("run", "--inputs", "inputs.txt", "-o", "run.ticks", status=status)

    def trace(self, session, *expressions):
        self.tickscope("trace", session, *expressions)
        return [row[1:] for row in list(csv.reader(self.stdout.splitlines()))[1:]]

    def recording(self, name="last-run"):
        return [json.loads(line) for line in (self.folder / "replays" / f"{name}.ticks").read_text().splitlines()]

    def _run(self, command, status, typed=""):
        done = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, input=typed, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        self.stdout = done.stdout
        return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    yield project
    for child in project.children:
        child.process.kill()
        child.process.wait()
