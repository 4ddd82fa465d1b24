"""The adapter's two calls, and how its parts are put together."""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .._channel import ADDRESS
from .._input import Input
from .._keys import checked_key
from .._random import route_random
from .._source import game_file, main_file
from .._spec import Game, Notes, listed
from ._copy import AdaptedCopy
from ._live import Live
from ._loop import Loop
from ._numpy import seed_numpy
from ._replay import Replay
from ._tuning import Tuning

_loop: Loop | None = None


def adapt(
    name: str,
    *,
    view: Sequence[str] | Callable[[], object] | None = None,
    tuning: object = None,
    rate: int = 60,
    loaded: Callable[[], object] | None = None,
    saves: Sequence[str] = (),
    pygame: bool = True,
    seed: int | None = None,
    report_key: str = "F8",
    version: str = "",
    ranges: Mapping[str, tuple[float, float]] | None = None,
    help: Mapping[str, str] | None = None,
    id_fields: Sequence[str] = (),
    machines: Sequence[str] = (),
    unhashed: Sequence[str] = (),
) -> Game[Any, None]:
    """Puts the running program under the debugger if that started it, and otherwise records it as it is played.

    Call it once, before the game draws a random number or makes a clock.

    Args:
        name: The game's name, which sessions keep.
        view: Names of global or local variables, such as `["score", "self.player"]`, or a function that returns what
            to show. By default it is every variable of the running functions and their modules that holds data.
        tuning: Names of constants that are already defined; or a module, dict or object, which is changed in place.
        rate: The game's frames in a second.
        loaded: Tick 0 is the first frame at which this returns true. Earlier ones get no input.
        saves: Files that the game reads and may later write, if the adapter does not find that out by itself.
        pygame: False for a game without pygame, which then calls `frame`.
        seed: The seed of real play, which is otherwise random.
        report_key: The key that saves a bug report.

    The other arguments are as in `Spec`.
    """
    global _loop
    if _loop is not None:
        raise RuntimeError("`adapt` was called twice; call it once, from the file that starts the game")
    _restart_with_fixed_hashes()
    notes = Notes(
        name=name,
        version=version,
        rate=rate,
        ranges=ranges or {},
        help=help or {},
        id_fields=id_fields,
        machines=machines,
        unhashed=unhashed,
    )
    report_key = checked_key(report_key, "report_key")
    copy = AdaptedCopy(notes, view, Tuning(tuning, sys._getframe(1).f_globals), has_picture=pygame)
    driver = Live(copy, seed, listed(saves)) if ADDRESS is None else Replay(copy, ADDRESS)
    _loop = loop = Loop(copy, driver, rate, loaded)
    # Imported late, as asyncio is slow to load and only the adapter needs it.
    from ._clock import take_over_clock

    route_random()
    take_over_clock(loop, copy.world["started"])
    if pygame:
        from ._pygame import take_over_pygame

        take_over_pygame(loop, copy, driver, report_key)
    seed_numpy()
    driver.files.take_over()
    _catch_the_end(loop)
    return copy.game


def frame(*, keys: Iterable[str] = (), text: str = "") -> Input:
    """Ends a tick of a loop that is not pygame's, and returns the next one's input.

    In real play that is made of the `keys` and the `text` given here. In a replay it is what was recorded.
    """
    if _loop is None:
        raise RuntimeError("`frame` needs `tickscope.adapt(name, pygame=False)` before it")
    return _loop.end_tick(Input(keys=keys, text=text))


def _restart_with_fixed_hashes() -> None:
    """A set of texts has another order in each process, unless Python starts with a seed for its hashes."""
    is_a_script = game_file(main_file()) is not None and not sys.flags.inspect
    # A restart would cut off a source debugger such as pdb.
    if os.environ.get("PYTHONHASHSEED", "random") != "random" or not is_a_script or sys.gettrace():
        return
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    if ADDRESS is not None:
        environment["TICKSCOPE_CONNECT"] = ADDRESS
    # The game may have changed the working folder since it was named.
    script = os.path.abspath(main_file())
    command = [sys.executable, *(script if word == sys.argv[0] else word for word in sys.orig_argv[1:])]
    sys.stdout.flush()
    if sys.platform == "win32":
        os._exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)


def _catch_the_end(loop: Loop) -> None:
    """The game's loop is not inside any call of ours, so only the interpreter can say how it ended."""
    print_error = sys.excepthook
    errors: list[BaseException] = []

    def on_error(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        errors.append(error)
        if ADDRESS is None:
            print_error(kind, error, traceback)

    sys.excepthook = on_error
    atexit.register(lambda: loop.end_game(errors[0] if errors else None))
