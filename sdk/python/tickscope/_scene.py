"""What the debugger's viewport shows."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, Protocol

from ._channel import Json
from ._forms import valid_text


class Point(Protocol):
    """An x and a y, as in a tuple or a `pygame.Vector2`."""

    def __getitem__(self, index: int, /) -> float: ...


Color = int | Sequence[int]
"""0xRRGGBB, or three or four bytes as in a tuple or a `pygame.Color`."""

# Beyond this a coordinate is off any screen, and JSON has no NaN or infinity.
_FAR = 1e30


class Scene:
    """What `draw` adds shapes to, in the game's own coordinates. Later shapes cover earlier ones."""

    def __init__(self) -> None:
        self._data: dict[str, Json] = {"shapes": [], "entities": [], "status": []}
        self._surfaces: dict[str, Any] = {}
        self._entity: int | None = None

    def background(self, color: Color) -> None:
        self._data["background"] = _color(color)

    def camera(self, center: Point, size: Point, *, y_up: bool = False) -> None:
        """The area that the viewport shows."""
        self._data["camera"] = _corners((center[0] - size[0] / 2, center[1] - size[1] / 2), size)
        self._data["y_up"] = y_up

    def place(self, name: str, path: str) -> None:
        """Names the level or room, with the path of a value that changes with it. Other rooms' ghosts are kept off."""
        self._data["place"] = [valid_text(name), path]

    def status(self, line: str) -> None:
        """Adds a line under the viewport."""
        self._data["status"].append(valid_text(line))

    @contextmanager
    def entity(self, path: str, at: Point) -> Iterator[None]:
        """Ties the shapes drawn inside it to a path of the state, so that a click on them selects it."""
        outer, self._entity = self._entity, len(self._data["entities"])
        self._data["entities"].append({"path": path, "at": _point(at)})
        try:
            yield
        finally:
            self._entity = outer

    def rect(self, corner: Point, size: Point, color: Color, *, radius: float = 0) -> None:
        self._add("rect", corners=_corners(corner, size), radius=_number(radius), color=_color(color))

    def circle(self, center: Point, radius: float, color: Color) -> None:
        self._add("circle", center=_point(center), radius=_number(radius), color=_color(color))

    def polygon(self, points: Iterable[Point], color: Color) -> None:
        """A filled convex polygon."""
        self._add("polygon", points=[_point(point) for point in points], color=_color(color))

    def line(self, points: Iterable[Point], width: float, color: Color) -> None:
        self._add("line", points=[_point(point) for point in points], width=_number(width), color=_color(color))

    def text(self, center: Point, height: float, text: str, color: Color) -> None:
        self._add("text", center=_point(center), height=_number(height), text=valid_text(text), color=_color(color))

    def hit_box(self, corner: Point, size: Point) -> None:
        """An outline that is drawn while the debugger shows hit boxes."""
        self._add("hit_box", corners=_corners(corner, size))

    def marker(self, at: Point, label: str) -> None:
        self._add("marker", at=_point(at), label=valid_text(label))

    def image(self, surface: Any, corner: Point, size: Point | None = None, *, angle: float = 0) -> None:
        """A `pygame.Surface`, stretched over a rectangle, and turned about its centre by `angle` radians."""
        self._add_image(image_id(surface), surface, corner, surface.get_size() if size is None else size, angle)

    def picture(self, surface: Any) -> None:
        """The game's own picture, a `pygame.Surface`. The scene's coordinates become its pixels."""
        width, height = surface.get_size()
        self.camera((width / 2, height / 2), (width, height))
        self._add_image("", surface, (0, 0), (width, height), 0)

    def _add_image(self, name: str, surface: Any, corner: Point, size: Point, angle: float) -> None:
        self._surfaces[name] = surface.copy()
        self._add("image", image=name, corner=_point(corner), size=_point(size), angle=_number(angle))

    def _add(self, shape: str, **fields: Json) -> None:
        if self._entity is not None:
            fields["entity"] = self._entity
        self._data["shapes"].append({"shape": shape, **fields})


def contents(scene: Scene) -> tuple[Json, dict[str, Any]]:
    """A scene's JSON without its images, and their surfaces by id."""
    return scene._data, scene._surfaces


def image_id(surface: Any) -> str:
    return blake2b(_pixels(surface), digest_size=12, salt=b"%d" % surface.get_width()).hexdigest()


def image_data(surface: Any) -> Json:
    width, height = surface.get_size()
    return {"width": width, "height": height, "rgba": b64encode(_pixels(surface)).decode()}


def _pixels(surface: Any) -> bytes:
    import pygame

    # Read directly, a surface without alpha has junk for it in pygame 2.6.
    with_alpha = pygame.Surface(surface.get_size(), pygame.SRCALPHA)
    with_alpha.blit(surface, (0, 0))
    return pygame.image.tobytes(with_alpha, "RGBA")


def _number(value: float) -> float:
    return float(value) if -_FAR < value < _FAR else _FAR


def _point(point: Point) -> list[float]:
    return [_number(point[0]), _number(point[1])]


def _corners(corner: Point, size: Point) -> list[list[float]]:
    return [_point(corner), _point((corner[0] + size[0], corner[1] + size[1]))]


def _color(color: Color) -> list[int]:
    if isinstance(color, int):
        return [*(color & 0xFFFFFF).to_bytes(3, "big"), 255]
    if isinstance(color, str) or len(color) not in (3, 4):
        raise ValueError(f"a colour is 0xRRGGBB, or three or four bytes, not {color!r}")
    return [max(0, min(255, int(part))) for part in (*color, 255)][:4]
