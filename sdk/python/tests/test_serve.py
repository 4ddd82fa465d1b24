import shutil

import pytest
from conftest import SDK

import tickscope

BOUNCE = """
    import os
    from dataclasses import dataclass
    import tickscope

    @dataclass
    class Ball:
        y: float = 0.0
        mode: str = "Rest"

    def step(ball, inputs, game):
        ball.y += game.tuning["gravity"]
        if inputs[0].held("kick"):
            ball.y -= tickscope.rng("kick").int(6, 9)
            ball.mode = tickscope.transition(ball.mode, "Fly", "kicked")
            tickscope.event("kicked", ball=ball)
            tickscope.breakpoint("look")
            tickscope.log("tick", game.tick)
            print("printed")
            ball.y += 0.5
        if inputs[0].held("throw"):
            fail(game.tick)
        if inputs[0].held("abort"):
            os.abort()

    def fail(tick):
        raise ValueError(f"no {os.path.abspath('level.txt')}")

    SPEC = tickscope.Spec(
        name="bounce",
        buttons={"kick": "Space", "throw": ["K_t"], "abort": []},
        tuning={"gravity": 0.25},
        create=lambda game: Ball(),
        step=step,
    )
"""
SERVE = "tickscope.serve(SPEC)\n"
KICK = {"buttons": ["kick"]}


def test_a_log_has_each_entry_with_its_line(project):
    child = project.started(BOUNCE, SERVE)
    quiet, log = child.run(1, KICK, log=True)["logs"]
    assert quiet == {}
    places = {"draws": "rng(", "transitions": "transition(", "events": "event(", "breaks": "look", "output": ".log("}
    assert {kind: log[kind][0]["site"][:2] for kind in log} == {
        kind: ["game.py", project.place_of(text)] for kind, text in places.items()
    }
    assert log["events"][0]["fields"]["ball"]["y"] == child.view()["y"] - 0.5
    assert log["output"][0]["text"] == "tick 2"
    assert child.close() == b"\x1eprinted\n\x1e"
    assert child.process.returncode == 0


def test_a_restored_game_goes_on_as_the_first_did(project):
    first = project.started(BOUNCE, SERVE)
    first.run(KICK, 3)
    second = project.child()
    second.create(first.ask("save")["ok"])
    assert second.run(KICK, KICK, view=True, log=True) == first.run(KICK, KICK, view=True, log=True)


def test_edits(project):
    child = project.started(BOUNCE, SERVE)
    child.ask("edit", change={"state": {"path": "y", "value": {"json": 10}}})
    child.ask("edit", change={"tuning": {"json": {"gravity": 2}}})
    assert child.run(1, view=True)["views"] == [{"y": 12.0, "mode": "Rest"}]
    refusal = child.ask("edit", change={"tuning": {"json": {"gravity": "up"}}})
    assert refusal == {"error": {"message": 'tuning.gravity must be a number, not "up"'}}


def test_an_exception_is_a_fault_at_its_tick(project):
    batch = project.started(BOUNCE, SERVE).run(2, {"buttons": ["throw"]}, 5, view=True)
    assert (batch["ticks"], len(batch["views"])) == (2, 2)
    assert batch["fault"]["message"] == "ValueError: no ./level.txt"
    assert batch["fault"]["location"] == f"game.py:{project.place_of('raise')}"
    assert [line.split()[-1] for line in batch["fault"]["stack"].splitlines()[::2]] == ["fail", "step"]


def test_a_copy_of_the_sdk_beside_the_game_is_not_the_game(project):
    shutil.copytree(SDK / "tickscope", project.folder / "tickscope")
    fault = project.started(BOUNCE.replace('held("kick")', 'held("kik")'), SERVE).run(1)["fault"]
    assert "no button 'kik'; did you mean 'kick'?" in fault["message"]
    assert fault["location"] == f"game.py:{project.place_of('kik')}"
    assert "tickscope/" not in fault["stack"]


def test_a_hard_crash_reproduces(project):
    project.write(BOUNCE, SERVE)
    project.run("5\n1 abort\n", status=1)
    assert "reproduces: at tick 6" in project.tickscope("verify", "run.ticks", status=1)


def test_the_deep_check_passes_on_awkward_values(project):
    shutil.copy(SDK / "tests" / "states.py", project.folder)
    project.write("""
        import states, tickscope

        def step(world, inputs, game):
            world.player.x += 1
            world.sets[0].add(str(game.tick))

        tickscope.serve(tickscope.Spec(name="awkward", create=lambda game: states.awkward(), step=step))
    """)
    project.run("4\n")
    assert "from snapshots" in project.tickscope("verify", "--deep", "run.ticks")
    assert project.trace("run.ticks", "enemy.target.x", "grid[7] == None", "engine[3][0].rect.w")[4] == [
        "8",
        "true",
        "3",
    ]


def test_a_replay_only_game_may_keep_its_state_anywhere(project):
    project.write("""
        import itertools, tickscope

        counter = itertools.count(10)
        step = lambda state, inputs, game: state.update(count=next(counter))
        tickscope.serve(tickscope.Spec(name="count", create=lambda game: {"c": counter}, step=step, restore=False))
    """)
    project.run("3\n")
    assert project.trace("run.ticks", "count") == [[""], ["10"], ["11"], ["12"]]
    assert ": ok" in project.tickscope("verify", "--deep", "run.ticks")


def test_a_tangled_state_is_searched_by_views(project):
    shutil.copy(SDK / "tests" / "states.py", project.folder)
    child = project.started("""
        import states, tickscope
        tickscope.serve(tickscope.Spec(name="grid", create=lambda game: states.linked_grid(9), step=lambda *_: None))
    """)
    batch = child.run(1, paths=[{"steps": ["rows", 0, 0, "x"]}])
    assert "columns" not in batch
    assert batch["views"] == [child.view()]


def test_a_scene_sends_each_image_once_and_a_picture_always(project):
    child = project.started("""
        import pygame, random, tickscope

        def draw(state, scene, game):
            scene.place("cellar", "room")
            scene.picture(pygame.Surface((4, 2)))
            scene.image(pygame.Surface((1, 1)), pygame.Vector2(float("nan"), tickscope.rng("shake").float()))

        tickscope.serve(tickscope.Spec(name="art", create=lambda game: {}, step=lambda *_: None, draw=draw))
    """)
    first, second = (child.ask("draw", tick=0)["ok"] for _ in range(2))
    assert (len(first["images"]), list(second["images"]), first["camera"]) == (2, [""], [[0, 0], [4, 2]])
    assert first["place"] == ["cellar", "room"]
    assert child.ask("save")["ok"]["streams"] == []


def test_without_the_debugger_it_says_how_to_start(project):
    project.write(BOUNCE, SERVE)
    assert "tickscope --project" in project.play(status=1)


def test_an_unknown_key_is_named():
    with pytest.raises(ValueError, match="the keys of 'jump': there is no key 'Spaec'; did you mean 'Space'"):
        tickscope.Spec(name="game", create=dict, step=print, buttons={"jump": ["Spaec"]})
