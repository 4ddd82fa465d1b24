"""Named random streams, which give the same values in every language's SDK."""

import builtins
import operator
from collections.abc import MutableSequence, Sequence
from functools import cache, reduce
from typing import Any, TypeVar

from . import _context
from ._channel import Json
from ._source import site
from ._xxh3 import LONGEST, xxh3

T = TypeVar("T")

SPAN = 2**31 - 2
"""The number of values that a stream has: 1 to this."""


def first_value(name: bytes, seed: int) -> int:
    return (xxh3(name, seed) - 1) % SPAN + 1


class Stream:
    """A random stream, from `rng`. Drawing from one never changes another."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        if len(name.encode()) > LONGEST:
            raise ValueError(f"a stream's name may have {LONGEST} bytes; shorten {name!r}")
        self.name = name

    def float(self) -> builtins.float:
        """A number from 0 up to but not including 1."""
        return self.between(0.0, 1.0)

    def between(self, low: builtins.float, high: builtins.float) -> builtins.float:
        """A number from `low` up to `high`."""
        result = low + (high - low) * (self._next() / SPAN)
        if _context.current.log is not None:
            self._report(builtins.float(result), {"uniform": [builtins.float(low), builtins.float(high)]})
        return result

    def int(self, low: builtins.int, high: builtins.int) -> builtins.int:
        """An integer from `low` to `high`, both included."""
        low, high = operator.index(low), operator.index(high)
        count = high - low + 1
        if count < 1:
            raise ValueError(f"a random integer was asked for from {low} to {high}; put the lower end first")
        result = high + 1
        while result > high:
            value, span = self._next(), SPAN
            while span < count:
                value, span = value * SPAN + self._next(), span * SPAN
            result = low + value // (span // count)
        if _context.current.log is not None and low >= -(2**63) and high < 2**63:
            self._report(result, {"integer": [str(low), str(high)]})
        return result

    def chance(self, probability: builtins.float) -> bool:
        """True with this probability."""
        result = bool(self._next() / SPAN < probability)
        if _context.current.log is not None:
            self._report(builtins.int(result), {"chance": builtins.float(probability)})
        return result

    def weighted(self, weights: Sequence[builtins.float]) -> builtins.int:
        """An index into `weights`, in proportion to its weight."""
        possible = [index for index, weight in enumerate(weights) if weight > 0]
        if not possible:
            raise ValueError(f"a weighted draw needs a positive weight, but was given {list(weights)}")
        # Not `sum`, whose rounding changed in Python 3.12.
        left = self._next() / SPAN * reduce(operator.add, (weights[index] for index in possible))
        for result in possible:
            left -= weights[result]
            if left < 0:
                break
        if _context.current.log is not None:
            self._report(result, {"weighted": [builtins.float(weight) for weight in weights]})
        return result

    def choice(self, options: Sequence[T]) -> T:
        """One of the options, each equally likely."""
        if len(options) == 0:
            raise IndexError("cannot choose from an empty sequence")
        return options[self.int(0, len(options) - 1)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Puts the items in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.int(0, last)
            items[last], items[other] = items[other], items[last]

    def _next(self) -> builtins.int:
        """Advances the stream, and gives a number below `SPAN`."""
        context = _context.current
        last = context.streams.get(self.name) or first_value(self.name.encode(), context.seed)
        value = context.streams[self.name] = last * 16807 % (SPAN + 1)
        return value - 1

    def _report(self, result: builtins.float, asked: Json) -> None:
        context = _context.current
        # JSON has no form for the NaN that a draw between infinities gives.
        if context.log is not None and result - result == 0:
            raw = context.streams[self.name]
            draw = {"stream": self.name, "site": site(), "raw": raw, "result": result, "asked": asked}
            context.log.setdefault("draws", []).append(draw)


@cache
def rng(name: str) -> Stream:
    """The random stream of this name. It may be kept, as it always draws from the game that is running."""
    return Stream(name)
