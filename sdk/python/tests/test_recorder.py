import json
import math
import shutil

import pytest
from conftest import SDK
from test_serve import BOUNCE

from tickscope import Input, Recorder, Spec, Trace

LAST_RUN = "replays/last-run.ticks"
RECORD = """
    if tickscope.under_debugger():
        tickscope.serve(SPEC)
    with tickscope.Recorder(SPEC) as recorder:
        for tick in range(150):
            recorder.step(tickscope.Input(["kick"] if tick % 7 == 0 else []))
            if tick == 70:
                recorder.tune({"gravity": 1})
                recorder.report("too heavy")
"""


def test_a_recording_verifies_until_the_game_changes(project):
    project.write(BOUNCE, RECORD)
    project.play()
    assert [line["tick"] for line in project.recording() if "view" in line] == [0, 64, 71, 128, 150]
    assert project.recording("bug-1")[-2:] == [{"mark": "too heavy"}, {"end": True}]
    assert ": ok" in project.tickscope("verify", LAST_RUN)
    project.change("int(6, 9)", "int(5, 9)")
    assert "diverged" in project.tickscope("verify", LAST_RUN, status=1)


@pytest.mark.parametrize(("button", "status", "last_key"), [("throw", 1, "end"), ("abort", -6, "ticks")])
def test_a_crash_keeps_the_fatal_input(project, button, status, last_key):
    project.write(BOUNCE, RECORD.replace('"kick"', f'"kick" if tick < 140 else "{button}"'))
    project.play(status)
    assert last_key in project.recording()[-1]
    assert "at tick 141" in project.tickscope("verify", LAST_RUN, status=1)


def spec(**options):
    def step(state, inputs, game):
        state["steer"] = inputs[0].axis("steer")

    return Spec(name="steer", axes={"steer": ([], [])}, create=lambda game: {}, step=step, **options)


@pytest.mark.parametrize(("given", "seen"), [(0.0025, 0.003), (-0.0025, -0.003), (7, 1.0), (-0.0001, 0.0)])
def test_the_game_sees_rounded_input(tmp_path, given, seen):
    with Recorder(spec(), tmp_path / "run.ticks") as recorder:
        recorder.step(Input(axes={"steer": given}))
    assert repr(recorder.state["steer"]) == repr(seen)


def test_input_that_a_replay_would_lack_is_refused(tmp_path):
    with Recorder(spec(), tmp_path / "run.ticks") as recorder:
        with pytest.raises(ValueError, match="raw_input=True"):
            recorder.step(Input(keys=["W"]))
        with pytest.raises(ValueError, match="no button 'jump'"):
            recorder.step(Input(["jump"]))


def test_a_write_error_is_said_and_the_game_goes_on(tmp_path, capsys):
    with Recorder(spec(), tmp_path) as recorder:
        recorder.step(Input(axes={"steer": 1}))
    assert recorder.state == {"steer": 1}
    assert capsys.readouterr().err.count("cannot record to") == 1


def test_the_example_is_played_and_recorded_in_its_window(project):
    for source in (SDK / "example").glob("*.py"):
        shutil.copy(source, project.folder)
    keys = """
        import pygame
        keys = [pygame.event.Event(pygame.KEYDOWN, key=key) for key in (pygame.K_LEFT, pygame.K_SPACE, pygame.K_F8)]
        frames = iter([keys[:2], [], [], keys[2:], [pygame.event.Event(pygame.QUIT)]])
        pygame.event.get = lambda: next(frames)
    """
    project.write(keys, (SDK / "example" / "game.py").read_text())
    project.play()
    assert project.recording()[2]["inputs"] == [{"buttons": ["sting"], "axes": {"x": -1}}]
    assert project.recording("bug-1")[-2]["png"].startswith("iVBOR")
    assert ": ok" in project.tickscope("verify", LAST_RUN)


def test_a_trace_is_plain_json_and_is_flushed(project):
    with Trace(project.folder / "run.jsonl") as trace:
        trace.write({"tick": 5, "luck": math.nan, "grid": {(1, 2): 2**70}})
        line = json.loads((project.folder / "run.jsonl").read_text())
    assert line == {"@tick": 0, "tick": 5, "luck": "NaN", "grid": {"[1, 2]": str(2**70)}}


def test_reports_go_with_the_next_state_of_a_trace(project):
    project.write("()", name="tickscope.ron")
    with Trace(project.folder / "run.jsonl") as trace:
        trace.view(rate=50, id_fields=["tag"])
        trace.write({"units": [{"tag": 7, "x": 0}]})
        trace.event("hit", name="orc", damage=3, luck=math.nan)
        trace.input({"jump": True, "walk": -1})
        trace.log('a "door"', 2)
        trace.write({"units": [{"tag": 7, "x": trace.random("loot", 0.25)}]})
        trace.write({"units": []})
        with pytest.raises(RuntimeError, match="before the first write"):
            trace.view(rate=30)
    for condition in (
        'event(hit, e => e.name == "orc" && e.damage == 3 && is_nan(e.luck))',
        "input.jump && input.walk == -1",
        "units[tag=7].x == 0.25",
    ):
        assert "tick 1" in project.tickscope("find", "run.jsonl", condition).splitlines()
    project.tickscope("export", "run.jsonl", "--format", "jsonl", "--with", "log,rng", "-o", "read.jsonl")
    *_, read, last = map(json.loads, (project.folder / "read.jsonl").read_text().splitlines())
    assert 'a "door" 2' in str(read["@log"])
    assert [(draw["stream"], draw["result"]) for draw in read["@rng"]] == [("loot", 0.25)]
    assert last == {"tick": 2, "units": []}


def test_a_trace_has_a_picture_and_each_image_once(project):
    import pygame

    project.write("()", name="tickscope.ron")
    dot = pygame.Surface((2, 2))
    with Trace(project.folder / "run.jsonl") as trace:
        trace.view(y_up=True, backdrop=lambda scene: scene.rect((0, 0), (9, 9), 0x112233))
        trace.scene.image(dot, (1, 1))
        trace.write({"x": 0})
        trace.scene.picture(dot)
        trace.write({"x": 1})
    first, second = map(json.loads, (project.folder / "run.jsonl").read_text().splitlines())
    assert first["@view"]["backdrop"][0]["corners"] == [[0, 0], [9, 9]]
    assert list(first["@images"]) == [first["@draw"][0]["image"]] == [second["@draw"]["shapes"][0]["image"]]
    assert "@images" not in second
    assert second["@draw"]["y_up"]
    for tick in "01":
        assert "warning" not in project.tickscope("render", "run.jsonl", "--tick", tick, "-o", f"{tick}.png")
