GAME = """
    import tickscope
    from tickscope import visual

    def create(game):
        visual.text("level", "made")
        return {}

    def step(state, inputs, game):
        visual.text("ai", f"enabled: {visual.enabled()}")
        visual.point("probes", (1, float("nan")), "here")
        visual.ray("probes", (1, 2), (3, 4))
        visual.box("tiles", (1, 2), (3, 4))
        visual.circle("ai", (1, 2), 3)
        for _ in range(2002 if game.tick == 2 else 0):
            visual.point("many", (0, 0))

    tickscope.serve(tickscope.Spec(name="test", create=create, step=step))
"""


def test_entries_have_their_sites_and_those_past_the_limit_are_counted(project):
    few, many, after = (log["visual"] for log in project.started(GAME).run(3, log=True, visual=True)["logs"])
    assert [(*entry["site"][:2], entry["category"], entry["text"], entry["shape"]) for entry in few] == [
        ("game.py", 9, "ai", "enabled: True", None),
        ("game.py", 10, "probes", "here", {"point": [1, "NaN"]}),
        ("game.py", 11, "probes", "", {"ray": [[1, 2], [3, 4]]}),
        ("game.py", 12, "tiles", "", {"box": [[1, 2], [4, 6]]}),
        ("game.py", 13, "ai", "", {"circle": [[1, 2], 3]}),
    ]
    assert (len(many), many[-1]["shape"], after) == (2001, None, few)
    assert many[-1]["text"].startswith("7 more left out")


def test_entries_are_made_only_when_asked_for(project):
    child = project.started(GAME)
    assert child.run(1, log=True)["logs"] == [{}]
    setup = {"seed": "1", "players": 1, "level": {"json": None}, "tuning": {"json": None}}
    assert child.ask("create", setup=setup, log=True, visual=True)["ok"]["log"]["visual"][0]["text"] == "made"
