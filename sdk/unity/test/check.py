"""Reads what Play.cs has logged. `.ci/engine-scripts` runs both."""

from trace_checks import Trace, same

yard = Trace("run.jsonl")
HERO = "objects[id=2].Hero"
yard.holds(f"is_nan({HERO}.luck) && {HERO}.reach < -1e300 && {HERO}.speed == -1.5", "ticks 0 to 19")
yard.holds(f"{HERO}.cell.y == -3 && objects[id=2].velocity.x == 2.5", "ticks 0 to 19")
yard.holds(f"{HERO}.lives == 2 && {HERO}.gait == Run", "ticks 10 to 19")
yard.holds(f'{HERO}.target == "Coin" && len(objects) == 2', "ticks 0 to 14")
yard.holds("objects[id=1].velocity.y == 25", "ticks 1 to 14")
yard.holds("is_nan(objects[id=2].position.x)", "tick 19")
yard.holds('event(hit, e => e.damage == 1.5 && e.by == "Coin")', "tick 10")
axis = "Horizontal" if "Horizontal" in yard.lines[0]["@input"] else "Move_stick_x"
yard.holds(f"input.Jump && input.{axis} == -1", "tick 10")

line = yard.read(10)
same(line["objects"][1]["Hero"]["motto"], 'say "hi" \\ é\n\x01')
assert "hidden" not in line["objects"][1]["Hero"]
assert 'a "door" opens' in str(line["@log"])
same([(draw["stream"], draw["result"]) for draw in line["@rng"]], [("loot", 0.25)])

same(yard.lines[0]["@view"]["rate"], 50)
floor, notch, tiles, wire = yard.backdrop()
same(floor, ("polygon", -10, -2, 10, 0))
same(notch, ("line", 6, 0, 9, 3))
same(tiles, ("polygon", -9, 0, -7, 2))
same(wire, ("line", -10, 0, -10, 6))
coin, hero, shield = yard.drawn(0)
same(coin, ("circle", 3.5, 3.5, 4.5, 4.5))
same(hero, ("polygon", -2, 1, 2, 3))
same(shield, ("polygon", 0, 4.5, 2, 5.5))
same(yard.drawn(19), [shield])

room = Trace("room.jsonl")
room.holds('objects[id=1].name == "Ball" && objects[id=1].position.z == 2', "ticks 0 to 2")
same(room.backdrop(), [("polygon", -10, -6, 10, 6), ("polygon", 4, -4, 6, -2)])
same(room.drawn(2), [("circle", -6, 1, -4, 3), ("polygon", -1, -3, 1, 3), ("polygon", 3, 2, 5, 4)])
