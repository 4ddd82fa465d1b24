"""Reads what main.gd has logged. `.ci/engine-scripts` runs both."""

from trace_checks import Trace, same

yard = Trace("yard.jsonl")
ALL = "ticks 0 to 149"
BALL = "nodes[id=2]"
yard.holds(f'{BALL}.name == "Ball" && is_nan({BALL}.vars.luck) && {BALL}.vars.reach < -1e300', ALL)
yard.holds(f"{BALL}.vars.aim.x == 0.1 && {BALL}.vars.aim.y > 1e300 && {BALL}.vars.stock[3][0].z == 3", ALL)
yard.holds(f"{BALL}.vars.tiny == 1.5e-20 && {BALL}.vars.huge == 2.5e290", ALL)
yard.holds(f'{BALL}.vars.target == "Coin" && len(nodes) == 4', "ticks 0 to 119")
yard.holds(f"{BALL}.position.y > 102 && {BALL}.position.y < 102.3 && {BALL}.velocity.y > 19", "tick 10")
yard.holds("nodes[id=4].velocity.x == 50", "ticks 1 to 149")
yard.holds("input.jump_high && input.gas == 0.5", "ticks 10 to 11")
landing = next(line["tick"] for line in yard.lines if line["nodes"][1]["vars"]["bounces"] == 1)
yard.holds('event(bounced, e => e.on == "Floor" && e.at.y > 188)', f"tick {landing}")

line = yard.read(10)
same(line["nodes"][1]["vars"]["motto"], 'say "hi" \\ é\n\x01')
assert 'a "door" opens' in str(line["@log"])
same([(draw["stream"], draw["result"]) for draw in line["@rng"]], [("loot", 0.25)])

same(yard.lines[0]["@view"]["rate"], 50)
ramp = [("polygon", 300, 180, 400, 200), ("polygon", 370, 120, 400, 200)]
same(yard.backdrop(), [("polygon", 0, 200, 400, 220), *ramp, ("line", 0, 40, 0, 200)])
coin, ball, crate, walker = yard.drawn(0)
same(coin, ("polygon", 230, 50, 270, 70))
same(ball, ("circle", 40, 90, 60, 110))
same(crate, ("polygon", 106.4, 46.4, 133.6, 73.6))
same(walker, ("polygon", 121, 20, 181, 40))

room = Trace("flushed.jsonl")
room.holds('nodes[id=1].name == "Ball" && abs(nodes[id=4].rotation.y - 0.7854) < 0.001', "ticks 0 to 99")
room.holds("tick == 99 && abs(nodes[id=1].position.y - 1) < 0.1", "tick 99")
same(room.backdrop(), [("polygon", -10, -6, 10, 6)])
ball, log, drum, box = room.drawn(0)
same(ball, ("circle", -6, 1, -4, 3))
same(log, ("polygon", -1, -3, 1, 3))
same(drum, ("polygon", 3, 2, 5, 4))
same(box, ("polygon", 3.6, -4.4, 6.4, -1.6))
