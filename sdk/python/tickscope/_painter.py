"""Drawing a scene on a pygame surface."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import pygame

from ._channel import Json
from ._scene import Scene, contents

_STATUS_HEIGHT = 22
_FURTHEST_PIXEL = 30_000


class Painter:
    """Fits a scene's camera to a surface."""

    def __init__(self, scene: Scene, surface: pygame.Surface) -> None:
        self._data, self._images = contents(scene)
        self._surface = surface
        width, height = surface.get_size()
        (left, top), (right, bottom) = self._data.get("camera", [(0, 0), (width, height)])
        self._center = (left + right) / 2, (top + bottom) / 2
        self._scale: float = min(width / abs(right - left), height / abs(bottom - top))
        self._y_scale = -self._scale if self._data.get("y_up") else self._scale

    def to_scene(self, pixel: Sequence[float]) -> tuple[float, float]:
        x, y = self._surface.get_rect().center
        return self._center[0] + (pixel[0] - x) / self._scale, self._center[1] + (pixel[1] - y) / self._y_scale

    def paint(self) -> None:
        self._surface.fill(self._data.get("background", "black"))
        for shape in self._data["shapes"]:
            if shape["shape"] == "image":
                self._image(shape)
            elif shape["shape"] == "text":
                self._text(shape)
            elif "color" in shape:
                self._blend(shape)
        for row, line in enumerate(reversed(self._data["status"]), 1):
            top = self._surface.get_height() - row * _STATUS_HEIGHT
            self._surface.blit(_font(_STATUS_HEIGHT).render(line, True, "gray"), (8, top))

    def _blend(self, shape: Json) -> None:
        """`pygame.draw` ignores opacity, so a translucent shape goes by way of a layer."""
        opacity = shape["color"][3]
        if opacity == 255:
            self._draw(self._surface, shape)
            return
        layer = _layer(self._surface.get_size())
        area = self._draw(layer, shape)
        self._surface.blit(layer, area, area)
        layer.fill((0, 0, 0, 0), area)

    def _draw(self, target: pygame.Surface, shape: Json) -> pygame.Rect:
        color, points = shape["color"], [self._pixel(point) for point in shape.get("points", ())]
        match shape["shape"]:
            case "rect":
                radius = round(shape["radius"] * self._scale)
                return pygame.draw.rect(target, color, self._area(*shape["corners"]), border_radius=radius)
            case "circle":
                return pygame.draw.circle(target, color, self._pixel(shape["center"]), self._length(shape["radius"]))
            case "polygon" if len(points) > 2:
                return pygame.draw.polygon(target, color, points)
            case "line" if len(points) > 1:
                return pygame.draw.lines(target, color, False, points, self._length(shape["width"]))
            case _:
                return pygame.Rect(0, 0, 0, 0)

    def _text(self, shape: Json) -> None:
        # A font's size includes the space between lines.
        label = _font(self._length(shape["height"] * 1.3)).render(shape["text"], True, shape["color"])
        label.set_alpha(shape["color"][3])
        self._surface.blit(label, label.get_rect(center=self._pixel(shape["center"])))

    def _image(self, shape: Json) -> None:
        (x, y), (width, height) = shape["corner"], shape["size"]
        area = self._area((x, y), (x + width, y + height))
        image: Any = pygame.transform.scale(self._images[shape["image"]], area.size)
        if shape["angle"]:
            image = pygame.transform.rotate(image, -math.degrees(shape["angle"]) * self._y_scale / self._scale)
        self._surface.blit(image, image.get_rect(center=area.center))

    def _pixel(self, point: Sequence[float]) -> tuple[int, int]:
        x, y = self._surface.get_rect().center
        offsets = (point[0] - self._center[0]) * self._scale, (point[1] - self._center[1]) * self._y_scale
        across, down = (round(max(-_FURTHEST_PIXEL, min(_FURTHEST_PIXEL, offset))) for offset in offsets)
        return x + across, y + down

    def _length(self, length: float) -> int:
        return max(1, round(min(length * self._scale, _FURTHEST_PIXEL)))

    def _area(self, first: Sequence[float], second: Sequence[float]) -> pygame.Rect:
        (x1, y1), (x2, y2) = self._pixel(first), self._pixel(second)
        return pygame.Rect(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))


@cache
def _font(height: int) -> pygame.font.Font:
    return pygame.font.Font(None, height)


@cache
def _layer(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size, pygame.SRCALPHA)
