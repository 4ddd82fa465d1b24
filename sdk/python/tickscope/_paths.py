"""Paths into a state, as conditions write them."""

import json
import re
from collections.abc import Iterable

from ._forms import form_of

_STEP = re.compile(r'\.?(\w+)|\[(-?\d+|"(?:[^"\\]|\\.)*")\]')


def format_path(steps: Iterable[object]) -> str:
    return "".join(map(_format_step, steps)).removeprefix(".") or "state"


def _format_step(step: object) -> str:
    name = key_name(step)
    if isinstance(name, str) and name.isidentifier():
        return f".{name}"
    return f"[{json.dumps(name)}]"


def key_name(key: object) -> str | int:
    """The step of a path that finds this key of a map."""
    form = form_of(key)
    if isinstance(key, tuple):
        return f"[{', '.join(json.dumps(key_name(part)) for part in key)}]"
    opened = form.open(key)
    if isinstance(opened, str) or type(opened) is int:
        return opened
    return json.dumps(opened) if opened is None or isinstance(opened, (bool, float)) else f"<{type(key).__name__}>"


def parse_path(text: str) -> list[str | int]:
    matches = list(_STEP.finditer(text))
    if "".join(match[0] for match in matches) != text:
        raise ValueError(f"cannot read the path {text}")
    return [match[1] or json.loads(match[2]) for match in matches]
