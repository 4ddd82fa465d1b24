"""A state as the debugger sees it: JSON that is a pure function of the state."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from ._channel import Json
from ._forms import LEAVES, Form, Kind, form_of, valid_text
from ._paths import format_path

Steps = tuple[object, ...]

# A message nests 128 deep, and a map takes three of those.
DEEPEST = 40

_FREE_REPEATS = 20_000
_REPEATS_FOR_EACH_VALUE = 16


class _TangledError(Exception):
    """Showing shared objects at each of their places would blow up."""


class Viewer:
    def __init__(self, largest_list: int | None = None) -> None:
        self.largest_list = largest_list
        """A list or a grid with more cells than this is shown as its size."""
        self.tangled = False
        """Whether a state has had to be shown with each object once."""
        self._warnings: dict[str, str] = {}
        self._warned = 0

    def show(self, value: object, path: Steps = (), above: Iterable[object] = (), is_field: bool = False) -> Json:
        """The view of a state; or of a part, given its path and the values on the way there."""
        ancestors = {id(ancestor): path[:depth] for depth, ancestor in enumerate(above)}
        try:
            return _Tree(self, ancestors).show(value, path, is_field)
        except _TangledError as error:
            self.tangled = True
            self.warn(
                "tangled",
                f"The objects round {format_path(error.args[0][:4])} refer to each other so much that each is shown "
                "only once, and searches are slow. Choose what to show with the `view` option.",
            )
            return _Once(self, value, path).show(value, path, is_field)

    def warn(self, topic: str, text: str) -> None:
        self._warnings.setdefault(topic, text)

    def new_warnings(self) -> list[str]:
        new = list(self._warnings.values())[self._warned :]
        self._warned = len(self._warnings)
        return new

    def size_if_too_large(self, items: Any) -> str | None:
        if self.largest_list is None or not items:
            return None
        width = len(items[0]) if isinstance(items[0], (list, tuple)) else 1
        return f"<{len(items) * width} values>" if len(items) * width > self.largest_list else None


def parts(kind: Kind, opened: Any) -> Iterable[tuple[Any, Any]]:
    """The steps into an opened value, and what each leads to."""
    found: Iterable[tuple[Any, Any]] = enumerate(opened) if kind is Kind.LIST else opened.items()
    return found


def is_record(mapping: Any, is_field: bool) -> bool:
    """A dict with text keys stands for an object, as in JSON, unless it is an object's field: there it is a map."""
    return not is_field and all(type(key) is str for key in mapping)


class _Walk:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer

    def show(self, value: object, path: Steps, is_field: bool) -> Json:
        form = form_of(value)
        return form.open(value) if form.kind in LEAVES else self._visit(value, form, path, is_field)

    def _visit(self, value: object, form: Form, path: Steps, is_field: bool) -> Json:
        raise NotImplementedError

    def _expand(self, value: object, kind: Kind, opened: Any, path: Steps, is_field: bool) -> Json:
        if kind is Kind.LIST:
            if type(value) is set:
                self._check_order(opened, path)
            return self._viewer.size_if_too_large(opened) or self._list(opened, path)
        if kind is Kind.RECORD or is_record(opened, is_field):
            return self._record(opened, path, kind is Kind.RECORD)
        return self._map(opened, path)

    def _list(self, items: Any, path: Steps) -> Json:
        shown = []
        for index, item in enumerate(items):
            form = form_of(item)
            shown.append(form.open(item) if form.kind in LEAVES else self._visit(item, form, (*path, index), False))
        return shown

    def _record(self, fields: Any, path: Steps, is_object: bool) -> Json:
        shown = {}
        for name, item in fields.items():
            form = form_of(item)
            if form.kind not in LEAVES:
                shown[valid_text(name)] = self._visit(item, form, (*path, name), is_object)
            elif form.kind is not Kind.CODE:
                shown[valid_text(name)] = form.open(item)
        if len(shown) == 1 and next(iter(shown)).startswith("$"):
            return {"$object": [list(field) for field in shown.items()]}
        return shown

    def _map(self, entries: Any, path: Steps) -> Json:
        shown = []
        for key, item in entries.items():
            if form_of(item).kind is not Kind.CODE:
                shown.append([self.show(key, (*path, "key"), False), self.show(item, (*path, key), False)])
        return {"$map": shown}

    def _check_order(self, members: list[Any], path: Steps) -> None:
        if len(members) > 1 and hash(members[0]) == object.__hash__(members[0]):
            self._viewer.warn(
                "set of objects",
                f"{format_path(path)} is a set of objects, which a loop visits in another order in each process. "
                "If the order matters, make it a list or a dict.",
            )


class _Tree(_Walk):
    """Shows an object in full at each of its places, but for where it is its own ancestor."""

    def __init__(self, viewer: Viewer, ancestors: dict[int, Steps]) -> None:
        super().__init__(viewer)
        self._ancestors = ancestors
        # It holds the objects too, so that no id is used twice.
        self._seen: dict[int, object] = {}
        self._repeats_left = _FREE_REPEATS

    def _visit(self, value: object, form: Form, path: Steps, is_field: bool) -> Json:
        if len(path) >= DEEPEST or self._repeats_left < 0:
            raise _TangledError(path)
        if not form.has_identity:
            return self._expand(value, form.kind, form.open(value), path, is_field)
        identity = id(value)
        if identity in self._ancestors:
            return f"→ {format_path(self._ancestors[identity])}"
        opened = form.open(value)
        self._repeats_left += len(opened) * (-1 if identity in self._seen else _REPEATS_FOR_EACH_VALUE)
        self._seen[identity] = value
        self._ancestors[identity] = path
        shown = self._expand(value, form.kind, opened, path, is_field)
        del self._ancestors[identity]
        return shown


class _Once(_Walk):
    """Shows each object at its shortest path, and refers to that elsewhere."""

    def __init__(self, viewer: Viewer, root: object, path: Steps) -> None:
        super().__init__(viewer)
        self._homes: dict[int, tuple[Steps, object]] = {}
        waiting = deque([(root, path)])
        while waiting:
            value, path = waiting.popleft()
            form = form_of(value)
            if form.kind in LEAVES or len(path) >= DEEPEST or id(value) in self._homes:
                continue
            if form.has_identity:
                self._homes[id(value)] = path, value
            opened = form.open(value)
            if form.kind is not Kind.LIST or not viewer.size_if_too_large(opened):
                waiting.extend((part, (*path, step)) for step, part in parts(form.kind, opened))

    def _visit(self, value: object, form: Form, path: Steps, is_field: bool) -> Json:
        # An object that is only a map's key has no path, and is at home where it is first met.
        home, _ = self._homes.setdefault(id(value), (path, value)) if form.has_identity else (path, value)
        if home != path:
            return f"→ {format_path(home)}"
        if len(path) >= DEEPEST:
            return "…"
        return self._expand(value, form.kind, form.open(value), path, is_field)
