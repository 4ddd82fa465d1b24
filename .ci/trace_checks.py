"""What the tests of the engines' scripts ask of a trace. `TICKSCOPE` names the program that reads it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Extent = tuple[str, float, float, float, float]


def same(actual: object, expected: object) -> None:
    assert actual == expected, f"expected {expected!r}, but got {actual!r}"


class Trace:
    def __init__(self, path: str) -> None:
        self.path = path
        self.lines = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]

    def run(self, command: str, *arguments: str) -> str:
        """The output of a command, which must succeed with no warning."""
        words = [os.environ["TICKSCOPE"], command, self.path, *arguments]
        done = subprocess.run(words, capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode == 0 and "warning" not in done.stderr, f"{words}\n{done.stdout}{done.stderr}"
        return done.stdout

    def holds(self, condition: str, ticks: str) -> None:
        """The condition is true in just these ticks, as `find` words them."""
        same([line for line in self.run("find", condition).splitlines() if line.startswith("tick")], [ticks])

    def read(self, tick: int) -> Any:
        """A line as the debugger has understood it."""
        self.run("export", "--format", "jsonl", "--with", "log,rng", "-o", f"read-{tick}-{self.path}")
        return next(line for line in Trace(f"read-{tick}-{self.path}").lines if line.get("tick") == tick)

    def backdrop(self) -> list[Extent]:
        return [extent(shape) for shape in self.lines[0]["@view"]["backdrop"]]

    def drawn(self, tick: int) -> list[Extent]:
        self.run("render", "--tick", str(tick), "-o", f"{self.path}-{tick}.png")
        return [extent(shape) for shape in self.lines[tick]["@draw"]]


def extent(shape: Any) -> Extent:
    """Its kind, its least x and y, and its greatest."""
    if shape["shape"] == "circle":
        xs, ys = ([middle - shape["radius"], middle + shape["radius"]] for middle in shape["center"])
    else:
        xs, ys = ([point[axis] for point in shape["points"]] for axis in (0, 1))
    return shape["shape"], round(min(xs), 1), round(min(ys), 1), round(max(xs), 1), round(max(ys), 1)
