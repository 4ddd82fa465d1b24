"""Each line that changes the watched value ends in a comment with the old and the new one."""

import json
import textwrap

import pytest

PRELUDE = """
    from dataclasses import dataclass
    from types import SimpleNamespace as Box
    import pygame, tickscope

    score = 0

    @dataclass(slots=True)
    class Unit:
        id: int
        hp: int

    def step(s, inputs, game):
"""
UNITS = "Box(units=[Unit(5, 1), Unit(7, 2), Unit(9, 3)])"

CASES = {
    "lines and callees": (
        "Box(x=1)",
        ["x"],
        """
        def bump():
            s.x += 1  # 1 2
            return 5
        s.x = 1
        s.x = (  # 2 10
            bump()
            * 2
        )
        s.x = 10.0  # 10 10.0
        setattr(  # 10.0 null
            s, "x",
            None,
        )
        del s.x  # null -
        """,
    ),
    "an index": (
        UNITS,
        ["units", 1, "hp"],
        """
        s.units.pop(0)  # 2 3
        s.units.append(Unit(1, 8))
        s.units.sort(key=lambda unit: unit.id)  # 3 2
        s.units = [unit for unit in s.units if unit.hp > 3]  # 2 -
        s.units += [Unit(2, 6)]  # - 6
        """,
    ),
    "an id": (
        UNITS,
        ["units", {"field": "id", "id": 7}, "hp"],
        """
        del s.units[0]
        s.units.reverse()
        s.units[1].hp = 4  # 2 4
        s.units.pop()  # 4 -
        """,
    ),
    "a dict": (
        "Box(stock={})",
        ["stock", 3],
        """
        s.stock[3] = 1  # - 1
        old, s.stock = s.stock, {3: 2}  # 1 2
        old[3] = 9
        s.stock.clear()  # 2 -
        """,
    ),
    "a rectangle": (
        "Box(rect=pygame.Rect(0, 0, 4, 4))",
        ["rect", "x"],
        """
        s.rect.right = 10  # 0 6
        s.rect.move_ip(pygame.Vector2(1, 1))  # 6 7
        """,
    ),
    "a view of a global": (
        "Box(at=pygame.Vector2()), view=lambda s: {'total': score + s.at.x}",
        ["total"],
        """
        global score
        score += 1  # 0.0 1.0
        at, s.at = s.at, None
        s.at = at
        s.at += (2, 0)  # 1.0 3.0
        """,
    ),
}

ADAPTED = """
    import tickscope
    tickscope.adapt("loop", pygame=False)
    beats = 0

    def beat():
        global beats
        beats += 1

    def pause():
        waited = beats
        tickscope.frame()

    def main():
        steps = 0
        while True:
            pause()
            steps += 2
            beat()

    main()
"""


def marked(project):
    for number, line in enumerate((project.folder / "game.py").read_text().splitlines(), 1):
        if values := line.partition("  # ")[2].split():
            yield number, *values


def found(result):
    return [
        (write["stack"][0]["line"], *(json.dumps(write[key]) if key in write else "-" for key in ("old", "new")))
        for write in result["writes"]
    ]


def started(project, state, step):
    body = textwrap.indent(textwrap.dedent(step), "    ")
    serve = f"tickscope.serve(tickscope.Spec(name='test', step=step, restore=False, create=lambda _: {state}))"
    return project.started(textwrap.dedent(PRELUDE) + body + "\n" + serve)


@pytest.mark.parametrize(("state", "path", "step"), CASES.values(), ids=CASES)
def test_each_change_has_its_line(project, state, path, step):
    result = started(project, state, step).ask("watch", path=path, inputs=[{}])["ok"]
    assert (found(result), result["missing"]) == (list(marked(project)), None)


def test_endless_writes_are_given_up(project):
    result = started(project, "Box(n=0)", "while s.n < 5000: s.n += 1").ask("watch", path=["n"], inputs=[{}])["ok"]
    assert len(result["writes"]) == 1000
    assert "too many" in result["missing"]


@pytest.mark.parametrize(("name", "writes"), [("beats", [(7, "2", "3")]), ("steps", [(17, "4", "6")]), ("waited", [])])
def test_an_adapted_games_variables(project, name, writes):
    child = project.started(ADAPTED)
    child.run(2)
    result = child.ask("watch", path=[name], inputs=[{}])["ok"]
    assert found(result) == writes
    assert (result["missing"] is None) == bool(writes)
    assert child.view() == {"in_function": "pause", "beats": 3, "steps": 6, "waited": 3}


def test_why_gives_the_games_own_stack(project):
    project.write(ADAPTED)
    project.run("5")
    project.tickscope("why", "run.ticks", "beats", "--tick", "3", "--json")
    (write,) = json.loads(project.stdout)["writes"]
    assert (write["old"], write["new"], write["file"], write["line"]) == (2, 3, "game.py", 7)
    assert [(frame["function"], frame["line"]) for frame in write["stack"]] == [
        ("beat", 7),
        ("main", 18),
        ("<module>", 20),
    ]
