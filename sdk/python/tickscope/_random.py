"""The module `random`, drawing from a stream."""

import operator
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from . import _context
from ._patch import patch
from ._streams import SPAN, Stream, first_value, rng

_seed_generator = random.Random.seed


def route_random(stream: str = "random") -> None:
    """Makes every function of the module `random` draw from the stream of this name.

    `random.seed(value)` then restarts the stream at a point that depends on the value alone. `random.seed()` and
    `random.Random()` take their seed from the run's seed instead of from the system.
    """
    hidden = vars(random)["_inst"]
    # Changing the hidden instance also reaches its methods where they were stored before this call.
    hidden.__class__ = _Routed
    hidden.stream = rng(stream)
    patch(random, **{name: getattr(hidden, name) for name in random.__all__ if hasattr(hidden, name)})
    patch(random.Random, seed=_seed_own_generator)


def fresh_seed() -> int:
    return rng("seeds").int(1, SPAN)


def _seed_own_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_generator(self, fresh_seed() if a is None else a, version)


class _Routed(random.Random):
    """The rest of `Random` is built on these methods. Each draws once, so that the log has what was asked for."""

    stream: Stream

    def seed(self, a: Any = None, version: int = 2) -> None:
        start = fresh_seed() if a is None else first_value(random.Random(a).randbytes(8), 0)
        _context.current.streams[self.stream.name] = start

    def getstate(self) -> tuple[Any, ...]:
        context, name = _context.current, self.stream.name
        return (context.streams.get(name) or first_value(name.encode(), context.seed),)

    def setstate(self, state: tuple[Any, ...]) -> None:
        (_context.current.streams[self.stream.name],) = state

    def random(self) -> float:
        return self.stream.float()

    def uniform(self, a: float, b: float) -> float:
        return self.stream.between(a, b)

    def getrandbits(self, k: int, /) -> int:
        return self.stream.int(0, (1 << k) - 1)

    def _randbelow(self, n: int) -> int:
        return self.stream.int(0, n - 1)

    def randint(self, a: int, b: int) -> int:
        return self.stream.int(_whole(a), _whole(b))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None:
            start, stop = 0, start
        if step == 1:
            return self.stream.int(_whole(start), _whole(stop) - 1)
        return super().randrange(start, stop, step)

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        if cum_weights is not None:
            weights = [high - low for low, high in pairwise([0, *cum_weights])]
        if weights is None:
            return [self.stream.choice(population) for _ in range(k)]
        listed: Sequence[float] = list(weights)
        if len(listed) != len(population):
            raise ValueError("the number of weights does not match the population")
        return [population[self.stream.weighted(listed)] for _ in range(k)]

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # The original keeps a second value for its next call, which no snapshot would hold.
        return self.normalvariate(mu, sigma)


def _whole(number: Any) -> int:
    """Before Python 3.12, `randint` took floats such as `WIDTH / 2`, and many games rely on that."""
    return int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
