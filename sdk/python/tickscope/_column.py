"""One path's value at each tick of a batch. It walks that path alone, which is what makes a search fast."""

import struct
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from ._channel import Json
from ._forms import LEAVES, Kind, form_of
from ._paths import key_name
from ._view import Viewer

MISSING: Any = object()

_LARGEST_EXACT = 2**53


def find_key(kind: Kind, opened: Any, step: str | int) -> Any:
    """The index or key of an opened value that a step names, or MISSING."""
    if kind is Kind.LIST:
        index = int(step) if isinstance(step, str) and step.isdecimal() else step
        return index if isinstance(index, int) and 0 <= index < len(opened) else MISSING
    if step in opened:
        return step
    return next((key for key in opened if str(key_name(key)) == str(step)), MISSING)


class Column:
    def __init__(self, steps: Sequence[str | int], viewer: Viewer) -> None:
        self._steps = tuple(steps)
        self._viewer = viewer
        self._cells: list[Json] = []

    def gather(self, state: object) -> None:
        self._cells.append(self.read(state))

    def result(self, ticks: int) -> Json:
        cells = self._cells[:ticks]
        kinds = set(map(type, cells))
        if kinds == {float} or (kinds == {int} and max(map(abs, cells)) < _LARGEST_EXACT):
            packed = b64encode(struct.pack(f"<{len(cells)}d", *cells)).decode()
            return {"f64" if float in kinds else "int": packed}
        return {"values": [[] if cell is MISSING else [cell] for cell in cells]}

    def read(self, value: Any) -> Json:
        above: list[object] = []
        form, holder = form_of(value), None
        for step in self._steps:
            if form.kind in LEAVES or (form.has_identity and id(value) in map(id, above)):
                return MISSING
            holder, opened = form.kind, form.open(value)
            if holder is Kind.LIST and self._viewer.size_if_too_large(opened):
                return MISSING
            key = find_key(holder, opened, step)
            if key is MISSING:
                return MISSING
            above.append(value)
            value = opened[key]
            form = form_of(value)
        if form.kind not in LEAVES:
            return self._viewer.show(value, self._steps, above, holder is Kind.RECORD)
        return MISSING if form.kind is Kind.CODE and holder is not Kind.LIST else form.open(value)
