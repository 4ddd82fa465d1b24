"""The window: showing a frame ends a tick, and its size is the same in a replay."""

from collections.abc import Callable
from typing import Any

import pygame

from ..._patch import patch
from .._copy import AdaptedCopy
from .._live import Live
from .._loop import Loop, caller


class Display:
    def __init__(self, loop: Loop, copy: AdaptedCopy, live: Live | None) -> None:
        self._loop = loop
        self._copy = copy
        self._live = live
        self._last_picture: pygame.Surface | None = None
        self._knows_desktop = live is None
        display = pygame.display
        self._real_set_mode = display.set_mode
        self._real_info = display.Info
        self._real_desktops = display.get_desktop_sizes
        patch(display, flip=self._showing(display.flip), update=self._showing(display.update))
        patch(display, set_mode=self._set_mode, Info=self._info, get_desktop_sizes=lambda: [self._desktop()])
        patch(display, quit=self._closing(display.quit), get_active=lambda: True)
        patch(pygame, quit=self._closing(pygame.quit))
        loop.is_only_quitting = self._is_use_after_quit
        if live is None:
            patch(display, toggle_fullscreen=lambda: 1)

    def picture(self) -> pygame.Surface | None:
        return (pygame.display.get_init() and pygame.display.get_surface()) or self._last_picture

    def _is_use_after_quit(self, error: BaseException) -> bool:
        """Many games call `pygame.quit` with no `sys.exit`, and are stopped by their next use of pygame."""
        return isinstance(error, pygame.error) and self._last_picture is not None and not pygame.display.get_init()

    def _showing(self, show: Callable[..., None]) -> Callable[..., None]:
        def show_and_end_tick(*arguments: Any, **options: Any) -> None:
            show(*arguments, **options)
            self._loop.updated(caller())

        return show_and_end_tick

    def _closing(self, close: Callable[[], None]) -> Callable[[], None]:
        def keep_picture_and_close() -> None:
            picture = self.picture()
            self._last_picture = picture and picture.copy()
            close()

        return keep_picture_and_close

    def _set_mode(self, size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = 0, vsync: int = 0) -> Any:
        if flags & pygame.OPENGL:
            raise pygame.error("tickscope.adapt cannot replay an OpenGL window; write a tickscope.Trace instead")
        if not size[0] or not size[1]:
            pygame.display.init()
            size = self._desktop()
        if not flags & pygame.SCALED:
            # A resize is not recorded, and would change the surface under the game.
            flags &= ~pygame.RESIZABLE
        if self._live is None:
            return self._real_set_mode(size, 0, depth)
        return self._real_set_mode(size, flags, depth, display, vsync)

    def _desktop(self) -> tuple[int, int]:
        if self._live and not self._knows_desktop:
            self._knows_desktop = True
            self._live.remember("desktop", self._real_desktops()[0])
        width, height = self._copy.world["desktop"]
        return width, height

    def _info(self) -> Any:
        surface = pygame.display.get_surface()
        return _Info(self._real_info(), surface.get_size() if surface else self._desktop())


class _Info:
    def __init__(self, real: object, size: tuple[int, int]) -> None:
        self._real = real
        self.current_w, self.current_h = size

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)
