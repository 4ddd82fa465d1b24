"""Small pygame programs, each in one of the shapes that real games have."""

import os
import pickle
import wave
from base64 import b64decode, b64encode

import pytest

LAST_RUN = "replays/last-run.ticks"

START = """
    import pygame, random, sys, time, tickscope
    from pygame.locals import *
    SPEED = 2
    tickscope.adapt("test", tuning=["SPEED"])
    pygame.init()
    screen = pygame.display.set_mode((40, 30))
    clock = pygame.time.Clock()
    seen = []
"""


def loop(*lines, end="pygame.display.flip(); clock.tick(60)"):
    return "while True:\n" + "".join(f"    {line}\n" for line in (*lines, end))


def seen_after(project, steps, *parts):
    child = project.started(START, *parts)
    assert "fault" not in (batch := child.run(*steps)), batch["fault"]
    return child.view()["seen"]


def test_keys_become_events(project):
    collect = "seen += [[pygame.event.event_name(e.type), e.dict.get('unicode', e.dict.get('text'))] for e in events]"
    steps = [{"keys": ["shiftleft"]}, {"keys": ["ShiftLeft", "A"]}, {"keys": ["Q", "B"], "text": "qb"}]
    seen = seen_after(project, steps, loop("events = pygame.event.get()", collect))
    assert [" ".join(event) for event in seen] == [
        *("KeyDown ", "KeyDown A", "KeyUp a", "KeyUp "),
        *("KeyDown q", "KeyDown b", "TextInput q", "TextInput b"),
    ]


def test_held_keys_and_their_repeats(project):
    lines = ["seen.append([len(pygame.event.get(KEYDOWN)), pygame.key.get_pressed()[K_LEFT], pygame.key.get_mods()])"]
    steps = [{"keys": ["Left"], "dt": 0.05}] * 4 + [{"keys": ["ControlLeft"]}]
    seen = seen_after(project, steps, "pygame.key.set_repeat(100, 50)\n", loop(*lines))
    assert seen[1:] == [[1, True, 0], [0, True, 0], [1, True, 0], [1, True, 0], [1, False, 64]]


def test_the_mouse(project):
    events = "seen += [[e.dict.get(name) for name in ('pos', 'rel', 'button', 'y')] for e in pygame.event.get()]"
    steps = [{"pointer": [3.7, 4], "keys": ["Click"]}, {"keys": ["Click"], "wheel": [0, -1]}]
    child = project.started(START, loop(events, "state = pygame.mouse.get_pos(), pygame.mouse.get_pressed()"))
    child.run(*steps)
    at = [3, 4]
    wheel = [[None, None, None, -1], [at, None, 5, None], [at, None, 5, None]]
    assert child.view()["seen"] == [[at, at, None, None], [at, None, 1, None], *wheel]
    assert child.view()["state"] == [at, [True, False, False]]


def test_the_queue_filters_and_keeps(project):
    program = """
        pygame.event.set_blocked(KEYUP)
        for kind in (USEREVENT, KEYUP, USEREVENT + 1, USEREVENT + 2):
            pygame.event.post(pygame.event.Event(kind))
        seen += [pygame.event.peek(KEYUP), pygame.event.peek([USEREVENT]), len(pygame.event.get(USEREVENT + 1))]
        pygame.event.clear(USEREVENT)
        seen += [pygame.event.poll().type - USEREVENT, pygame.event.poll().type]
    """
    assert seen_after(project, [1], program, loop()) == [False, True, 1, 2, 0]


def test_timers_and_clocks_follow_the_inputs_time_steps(project):
    timers = "pygame.time.set_timer(USEREVENT, 100)\npygame.time.set_timer(USEREVENT + 1, 30, loops=2)\n"
    report = "seen.append([len(pygame.event.get()), pygame.time.get_ticks(), clock.get_time(), time.time() % 1000])"
    seen = seen_after(project, [{"dt": 0.125}, {"dt": 0.25}], timers, loop(report))
    assert seen == [[0, 0, 0, 0], [3, 125, 125, 0.125], [2, 375, 250, 0.375]]


@pytest.mark.parametrize(
    ("end", "milliseconds"),
    [
        ("pygame.display.flip(); clock.tick(60)", 1000),
        ("clock.tick_busy_loop(25); pygame.display.update()", 2400),
        ("pygame.display.flip(); pygame.time.delay(10)", 1000),
        ("pygame.display.flip(); time.sleep(0.1)", 6000),
        ("pygame.display.flip(); pygame.display.update(); clock.tick(60)", 1000),
        ("[pygame.display.update((x, 0, 1, 1)) for x in range(9)]; clock.tick(60)", 1000),
        ("pygame.display.flip()", 1000),
        ("clock.tick(20)", 3000),
    ],
)
def test_each_turn_of_a_loop_is_one_tick(project, end, milliseconds):
    child = project.started(
        START, "turns = 0\n", loop("pygame.event.get(); turns += 1", "now = pygame.time.get_ticks()", end=end)
    )
    views = child.run(63, view=True)["views"]
    assert views[62]["turns"] - views[2]["turns"] == 60
    assert views[62]["now"] - views[2]["now"] == pytest.approx(milliseconds, abs=1)


@pytest.mark.parametrize(
    "wait",
    [
        "while pygame.event.wait().type != KEYDOWN: pass",
        "while not pygame.event.get(KEYDOWN): pass",
        "while not pygame.key.get_pressed()[K_SPACE]: pygame.event.pump(); time.sleep(0.1)",
        "while time.perf_counter() < 1000.11: pass",
    ],
)
def test_a_loop_that_shows_nothing_does_not_hang(project, wait):
    child = project.started(START, f"pygame.display.flip()\n{wait}\nseen.append('on')\n", loop())
    views = child.run(5, {"keys": ["Space"]}, 2, view=True)["views"]
    assert (views[4]["seen"], views[7]["seen"]) == ([], ["on"])


def test_an_asyncio_loop(project):
    program = """
        import asyncio

        async def bell():
            await asyncio.sleep(0.5)
            seen.append(pygame.time.get_ticks())

        async def main():
            task = asyncio.create_task(bell())
            await asyncio.sleep(0)
            while True:
                pygame.event.get()
                pygame.display.flip()
                await asyncio.sleep(0.05)

        asyncio.run(main())
    """
    assert seen_after(project, [12], program) == [pytest.approx(500, abs=1)]


def test_sounds_end_by_the_games_time(project):
    with wave.open(str(project.folder / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(bytes(44100))
    program = """
        channel = pygame.mixer.Sound("tone.wav").play()
        channel.set_endevent(USEREVENT)
        pygame.mixer.music.load("tone.wav")
        pygame.mixer.music.set_endevent(USEREVENT + 1)
        pygame.mixer.music.play(loops=1)
    """
    report = "seen.append([pygame.mixer.get_busy(), pygame.mixer.music.get_busy(), len(pygame.event.get())])"
    seen = seen_after(project, [{"dt": 0.7}] * 3, program, loop(report))
    assert seen == [[True, True, 0], [True, True, 0], [False, True, 1], [False, False, 1]]


def test_the_default_view_has_globals_and_locals(project):
    program = """
        def play(seen):
            score = 3
            while True:
                pygame.display.flip(); clock.tick()
        score = 1
        play(seen)
    """
    assert project.started(START, program).view() == {"in_function": "play", "seen": [], "score": 1, "play_score": 3}


def test_a_view_by_names_and_a_wait_for_loading(project):
    child = project.started("""
        import pygame, tickscope, types
        tickscope.adapt("test", view=["frames", "self.x", "later"], loaded=lambda: frames == 5)
        pygame.display.set_mode((4, 4))
        self, frames = types.SimpleNamespace(x=1, y=2), 0
        while True:
            frames += 1
            pygame.event.get(); pygame.display.flip()
    """)
    assert child.view() == {"frames": 5, "x": 1}


def test_tuning_reaches_each_module_that_imported_a_constant(project):
    project.write("GRAVITY = 1.5\nTITLE = 'text'\n", name="settings.py")
    project.write(
        "import settings, tickscope\nfrom settings import *\ntickscope.adapt('test', tuning=settings, pygame=False)\n",
        loop("pull = GRAVITY", end="tickscope.frame()"),
    )
    child = project.child()
    assert child.description["tuning"] == {"json": {"GRAVITY": 1.5}}
    child.create(tuning={"GRAVITY": 2})
    assert child.view()["pull"] == 2
    child.ask("edit", change={"tuning": {"json": {"GRAVITY": 3}}})
    assert child.run(1, view=True)["views"][0]["pull"] == 3


def test_reports_draws_and_the_picture(project):
    child = project.started(START, loop("screen.fill((9, 8, 7)); tickscope.event('roll', n=random.randint(1, 6))"))
    (log,) = child.run(1, log=True)["logs"]
    assert log["events"][0]["site"] == log["draws"][0]["site"] == ["game.py", project.place_of("roll"), 1]
    picture = child.ask("draw", tick=1)["ok"]["images"][""]
    assert b64decode(picture["rgba"]) == bytes([9, 8, 7, 255]) * 40 * 30


@pytest.mark.parametrize("then", ["sys.exit(1)", "pygame.event.get()"])
def test_a_game_that_quits_stays_as_it_was(project, then):
    child = project.started(START, loop("seen.append(1)", f"if len(seen) == 3: pygame.quit(); {then}"))
    batch = child.run(5, view=True, log=True)
    assert [len(view["seen"]) for view in batch["views"]] == [2, 3, 3, 3, 3]
    assert batch["logs"][1]["events"][0]["name"] == "quit"
    assert "fault" not in batch
    assert child.ask("draw", tick=5)["ok"]["images"][""]["width"] == 40


def test_what_differs_between_processes_is_made_the_same(project):
    program = """
        import datetime, numpy
        class Watch:
            now = time.time
        seen.append(Watch().now())
        class Coin(pygame.sprite.Sprite):
            def __init__(self, number):
                super().__init__()
                self.number, self.padding = number, [0] * random.SystemRandom().randrange(99)
        seen += [[coin.number for coin in {Coin(number) for number in range(50)}], list(set("abcdefghij"))]
        seen += [str(datetime.datetime.now()), time.strftime("%S"), numpy.random.rand(), random.Random().random()]
        seen += [numpy.random.default_rng().random(), pygame.display.Info().current_w]
    """
    parts = "import numpy\n", START, program, loop()
    assert project.started(*parts).view()["seen"] == project.started(*parts).view()["seen"]


# Posts to SDL's own queue, where the adapter looks for the player's input.
PLAYER = """
    import pygame
    def press(key, post=pygame.event.post):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            post(pygame.event.Event(kind, key=key))
    def close(post=pygame.event.post):
        post(pygame.event.Event(pygame.QUIT))
"""

GAME = """
    import pathlib
    best_file = pathlib.Path("best.txt")
    best = int(best_file.read_text()) if best_file.exists() else 0
    x = frames = 0
    while True:
        frames += 1
        if frames % 20 == 0:
            press(K_F8 if frames == 40 else K_RIGHT)
        if frames == 90:
            close()
        for event in pygame.event.get():
            if event.type == QUIT:
                with open("best.txt", "w") as file:
                    file.write(str(best + 1))
                pygame.quit()
                sys.exit()
            seen.append(event.type == KEYDOWN)
        x += SPEED * clock.tick(200) * random.random()
        pygame.display.flip()
"""


def test_real_play_verifies_and_keeps_the_players_files(project):
    project.write(PLAYER, START, GAME)
    for best in ("1", "2"):
        project.play()
        assert project.recording()[-2]["view"]["seen"] == [True, False] * 3
        assert ": ok" in project.tickscope("verify", LAST_RUN)
        assert (project.folder / "best.txt").read_text() == best
    assert project.recording("bug-1")[-2]["png"].startswith("iVBOR")
    project.change("x += SPEED", "x -= SPEED")
    assert "diverged" in project.tickscope("verify", LAST_RUN, status=1)


def test_an_exception_in_real_play_reproduces(project):
    project.write(PLAYER, START, GAME.replace("close()", "1 / 0"))
    assert "ZeroDivisionError" in project.play(status=1)
    verdict = project.tickscope("verify", LAST_RUN, status=1)
    assert "reproduces: at tick 89" in verdict
    assert f"game.py:{project.place_of('1 / 0')}" in verdict


def test_ctrl_c_ends_a_recording_whole(project):
    interrupt = "tickscope.under_debugger() or signal.raise_signal(signal.SIGINT)"
    project.write("import signal\n", PLAYER, START, GAME.replace("close()", interrupt))
    project.play(status=-2)
    assert project.recording()[-1] == {"end": True}
    assert ": ok" in project.tickscope("verify", LAST_RUN)


def test_a_terminal_game_marks_its_frames(project):
    project.write("""
        import os, random, time, tickscope
        tickscope.adapt("terminal", pygame=False, view=["x"])
        x = 0
        for turn in range(70):
            time.sleep(0.001)
            if tickscope.frame(keys=["Right"] if os.urandom(1)[0] % 2 else []).key("Right"):
                x += random.randint(1, 3)
    """)
    project.play()
    assert project.recording()[-2]["view"]["x"] > 0
    assert ": ok" in project.tickscope("verify", LAST_RUN)


def test_a_replay_changes_no_file(project):
    project.write("old", name="save.txt")
    before = sorted(os.listdir(project.folder))
    program = """
        import os, sqlite3
        with open("save.txt", "a") as file:
            file.write("er")
        os.replace("save.txt", "moved.txt")
        seen += [open("moved.txt").read(), os.path.exists("save.txt")]
        sqlite3.connect("scores.db").execute("create table scores (points)")
        pygame.image.save(screen, "shot.png")
    """
    assert seen_after(project, [1], program, loop()) == ["older", False]
    project.children[0].close()
    assert sorted(os.listdir(project.folder)) == sorted([*before, "game.py"])
    assert (project.folder / "save.txt").read_text() == "old"


@pytest.mark.parametrize(("saved", "reply"), [({"best": {3}}, "ok"), (os.getcwd, "fault")])
def test_a_sessions_pickle_may_hold_data_alone(project, saved, reply):
    project.write(START, "import pickle\nsaved = pickle.load(open('save.pickle', 'rb'))\n", loop())
    files = {"save.pickle": b64encode(pickle.dumps(saved)).decode()}
    assert list(project.child().create(level={"files": files})) == [reply]
