import re

import pytest

DEFINED = """
    import tickscope

    def step(state, inputs, game):
        state["n"] += 1
        state["n"] *= 1

    tickscope.serve(tickscope.Spec(name="count", create=lambda game: {"n": 0}, step=step))
"""

ADAPTED = """
    import tickscope
    tickscope.adapt("count", pygame=False)
    state = {"n": 0}
    while True:
        tickscope.frame()
        try:
            state["n"] += 1
        except BaseException:
            pass
"""


def debug(project, game, typed, *flags, status=0):
    project.write(game)
    project.run("5")
    return project.tickscope("debug", "run.ticks", "--tick", "3", *flags, typed=typed, status=status)


@pytest.mark.parametrize(
    ("game", "flags", "last", "lines", "value"),
    [
        (DEFINED, [], "q", ["4"], 2),
        (DEFINED, ["--at", "game.py:5"], "c", ["5"], 3),
        (ADAPTED, [], "n\nn\nq", ["6", "7", "4"], 2),
        (ADAPTED, [], "n\nn\nn\nn", ["6", "7", "4", "5"], 2),
    ],
    ids=["first line", "at", "adapted", "to the end of the tick"],
)
def test_pdb_stops_in_that_tick(project, game, flags, last, lines, value):
    output = debug(project, game, f"p 'value', state['n']\n{last}\n", *flags)
    assert re.findall(r"> \S+\((\d+)\)", output) == lines
    assert f"('value', {value})" in output
    assert "Traceback" not in output


def test_a_line_that_is_not_reached_is_reported(project):
    assert "did not reach game.py:9" in debug(project, ADAPTED, "", "--at", "game.py:9")


def test_attaching_needs_debugpy(project):
    child = project.started("import sys; sys.modules['debugpy'] = None\n", DEFINED)
    assert "pip install debugpy" in child.ask("debug", at=None, attach=True)["error"]["message"]
