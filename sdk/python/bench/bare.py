"""The example's steps with no debugger, on the inputs that benches/find-cost plays. Takes the number of ticks."""

import sys

import rules
from game import HIVE

from tickscope import Game, _context
from tickscope._input import read_input

TURNS = [{"buttons": ["sting"]}, {"axes": {"x": 1}}, {"buttons": ["sting"]}, {"axes": {"x": -1}}]


def main(ticks: int) -> None:
    turns = [[read_input(turn, HIVE.buttons, HIVE.axes)] for turn in TURNS]
    game = Game(rules.Tuning(), None, seed=1)
    with _context.entered(_context.Context(game.seed)):
        meadow = rules.create(game)
        for tick in range(ticks):
            game.tick += 1
            rules.step(meadow, turns[tick // 30 % len(turns)], game)
    print(f"bee.x {meadow.bee.x}, next_id {meadow.next_id}")


main(int(sys.argv[1]))
