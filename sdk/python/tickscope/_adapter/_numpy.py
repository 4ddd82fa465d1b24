"""numpy's generators, seeded from the run's seed."""

import sys
from collections.abc import Callable

from .._patch import patch
from .._random import fresh_seed
from .._streams import rng


def seed_numpy() -> None:
    """Does nothing unless the game has imported numpy."""
    if numpy := sys.modules.get("numpy"):
        seed, default_rng = numpy.random.seed, numpy.random.default_rng
        seed(rng("numpy").int(0, 2**32 - 1))
        patch(numpy.random, seed=_seeded(seed), default_rng=_seeded(default_rng))


def _seeded(start: Callable[[object], object]) -> Callable[..., object]:
    return lambda seed=None: start(fresh_seed() if seed is None else seed)
