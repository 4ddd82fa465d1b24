"""The visual log: text and shapes in the scene's coordinates, each in a category.

They are made only for the ticks that the debugger looks at, and are no part of the state.
"""

import math

from . import _context
from ._channel import Json
from ._forms import valid_text
from ._scene import Point
from ._source import site

__all__ = ["box", "circle", "enabled", "point", "ray", "text"]

_MAX_ENTRIES = 2000


def enabled() -> bool:
    """Whether this tick is looked at, for work that only the log needs. The state must not depend on it."""
    return _context.current.has_visual_log


def text(category: str, text: str) -> None:
    if _context.current.has_visual_log:
        _add(category, text, None)


def point(category: str, at: Point, text: str = "") -> None:
    if _context.current.has_visual_log:
        _add(category, text, {"point": _point(at)})


def ray(category: str, start: Point, end: Point, text: str = "") -> None:
    if _context.current.has_visual_log:
        _add(category, text, {"ray": [_point(start), _point(end)]})


def box(category: str, corner: Point, size: Point, text: str = "") -> None:
    if _context.current.has_visual_log:
        _add(category, text, {"box": [_point(corner), _point((corner[0] + size[0], corner[1] + size[1]))]})


def circle(category: str, center: Point, radius: float, text: str = "") -> None:
    if _context.current.has_visual_log:
        _add(category, text, {"circle": [_point(center), _number(radius)]})


def _add(category: str, text: str, shape: Json) -> None:
    context = _context.current
    assert context.log is not None
    entries = context.log.setdefault("visual", [])
    # The first that is left out gives its category and its site to the line that counts them.
    if len(entries) <= _MAX_ENTRIES:
        entries.append(
            {"category": valid_text(category), "text": valid_text(str(text)), "shape": shape, "site": site()}
        )
    if len(entries) > _MAX_ENTRIES:
        context.left_out += 1
        summary = f"{context.left_out} more left out: a tick has {_MAX_ENTRIES} entries at most."
        entries[-1].update(text=summary, shape=None)


def _point(point: Point) -> Json:
    return [_number(point[0]), _number(point[1])]


def _number(value: float) -> Json:
    if math.isfinite(value):
        return float(value)
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
