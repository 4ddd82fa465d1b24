"""Whether a sound is still playing, by the loop's time. The sounds themselves play as they always do."""

import math
import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pygame

from ..._patch import patch
from .._loop import MILLISECOND, SECOND, Loop
from ._events import Events

_mixer: Any = pygame.mixer


def take_over_mixer(loop: Loop, events: Events) -> None:
    if _mixer:  # pygame can be built without it.
        _Channels(loop, events)
        _Music(loop, events)


class _Track:
    """What one channel, or the music, is playing."""

    def __init__(self, loop: Loop, events: Events, length_of: Callable[[Any], float]) -> None:
        self.end_event = pygame.NOEVENT
        self.source: Any = None
        self.queued: tuple[Any, int] | None = None
        self.paused_at: int | None = None
        self._loop = loop
        self._events = events
        self._length_of = length_of
        self._began: float = 0
        self._loops = 0
        self._longest = math.inf
        events.timed.append(self._end_if_heard)

    def play(self, source: Any, loops: int = 0, milliseconds: int = 0, from_seconds: float = 0) -> None:
        self.source, self.queued, self.paused_at = source, None, None
        self._began, self._loops = self._loop.now - from_seconds * SECOND, loops
        self._longest = milliseconds * MILLISECOND if milliseconds > 0 else math.inf

    def is_busy(self) -> bool:
        self._loop.looked()
        self._end_if_over()
        return self.source is not None

    def played(self) -> float:
        return (self._loop.now if self.paused_at is None else self.paused_at) - self._began

    def fade_out(self, milliseconds: int) -> None:
        self.queued, self._longest = None, min(self._longest, self.played() + milliseconds * MILLISECOND)

    def stop(self) -> None:
        self.fade_out(0)
        self._end_if_over()

    def pause(self) -> None:
        if self.paused_at is None:
            self.paused_at = self._loop.now

    def unpause(self) -> None:
        self._began, self.paused_at = self._loop.now - self.played(), None

    def _end_if_heard(self) -> None:
        # Finding the length of music means decoding it, which is put off until it matters.
        if self.end_event != pygame.NOEVENT:
            self._end_if_over()

    def _end_if_over(self) -> None:
        while self.source is not None and self.played() >= (length := self._length()):
            ended = self._began + length
            self.source = None
            if self.end_event != pygame.NOEVENT:
                self._events.add(self.end_event)
            if self.queued is not None:
                self.play(*self.queued)
                self._began = ended

    def _length(self) -> float:
        if self._loops < 0 or self.played() >= self._longest:
            return self._longest
        # To a hundredth of a second, as it varies a little with the audio device.
        return min(self._longest, round(self._length_of(self.source), 2) * SECOND * (self._loops + 1))


def _also(real: Callable[..., Any], follow: Callable[..., object]) -> Callable[..., Any]:
    """A function that does the real thing, and then has the tracks follow."""

    def both(*arguments: Any, **options: Any) -> None:
        real(*arguments, **options)
        follow(*arguments, **options)

    return both


class _Channels:
    def __init__(self, loop: Loop, events: Events) -> None:
        self._tracks: dict[int, _Track] = defaultdict(lambda: _Track(loop, events, lambda sound: sound.get_length()))
        self._reserved = 0
        for name, follow in _CONTROLS.items():
            patch(_mixer, **{name: _also(getattr(_mixer, name), self._on_all(follow))})
        self.channel = _channel_class(self._tracks)
        patch(_mixer, Channel=self.channel, Sound=_sound_class(self))
        patch(_mixer, find_channel=self.find, set_reserved=self._reserve)
        patch(_mixer, get_busy=lambda: any(track.is_busy() for track in self._tracks.values()))
        patch(pygame, Channel=_mixer.Channel, Sound=_mixer.Sound)

    def find(self, force: bool = False) -> "_Channel | None":
        open_ids = range(self._reserved, _mixer.get_num_channels())
        for index in open_ids:
            if not self._tracks[index].is_busy():
                return self.channel(index)
        return self.channel(max(open_ids, key=lambda index: self._tracks[index].played())) if force else None

    def playing(self, sound: object) -> list["_Channel"]:
        tracks = self._tracks.items()
        return [self.channel(index) for index, track in tracks if track.is_busy() and track.source is sound]

    def _reserve(self, count: int) -> int:
        self._reserved = min(count, _mixer.get_num_channels())
        return self._reserved

    def _on_all(self, follow: Callable[..., object]) -> Callable[..., object]:
        return lambda *arguments: [follow(track, *arguments) for track in self._tracks.values()]


_CONTROLS: dict[str, Callable[..., object]] = {
    "stop": _Track.stop,
    "pause": _Track.pause,
    "unpause": _Track.unpause,
    "fadeout": _Track.fade_out,
}


class _Channel:
    def __init__(self, real: Any, track: _Track) -> None:
        self._real = real
        self._track = track

    def __getattr__(self, name: str) -> Any:
        real = getattr(self._real, name)
        return _also(real, partial(_CONTROLS[name], self._track)) if name in _CONTROLS else real

    def play(self, sound: Any, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> None:
        self._real.play(sound, loops, maxtime or -1, fade_ms)
        self._track.stop()
        self._track.play(sound, loops, maxtime)

    def queue(self, sound: Any) -> None:
        if self._track.is_busy():
            self._real.queue(sound)
            self._track.queued = sound, 0
        else:
            self.play(sound)

    def get_busy(self) -> bool:
        return self._track.is_busy()

    def get_sound(self) -> Any:
        return self._track.source if self._track.is_busy() else None

    def get_queue(self) -> Any:
        return self._track.queued[0] if self._track.is_busy() and self._track.queued else None

    def set_endevent(self, type: int = pygame.NOEVENT) -> None:
        self._track.end_event = type

    def get_endevent(self) -> int:
        return self._track.end_event


def _channel_class(tracks: dict[int, _Track]) -> Callable[[int], _Channel]:
    real_channel = _mixer.Channel

    class Channel(_Channel):
        def __init__(self, id: int) -> None:
            super().__init__(real_channel(id), tracks[id])

    return Channel


def _sound_class(channels: _Channels) -> type:
    class Sound(pygame.mixer.Sound):
        def play(self, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> Any:
            if channel := channels.find():
                channel.play(self, loops, maxtime, fade_ms)
                channel.set_volume(1)
            return channel

        def stop(self) -> None:
            for channel in channels.playing(self):
                channel.stop()

        def fadeout(self, time: int) -> None:
            for channel in channels.playing(self):
                channel.fadeout(time)

        def get_num_channels(self) -> int:
            return len(channels.playing(self))

    return Sound


class _Music:
    def __init__(self, loop: Loop, events: Events) -> None:
        self._track = track = _Track(loop, events, _music_length)
        self._loaded = ""
        music = _mixer.music
        follows: dict[str, Any] = {name: partial(follow, track) for name, follow in _CONTROLS.items()}
        follows |= {"load": self._load, "unload": self._load, "play": self._play, "queue": self._queue}
        patch(music, **{name: _also(getattr(music, name), follow) for name, follow in follows.items()})
        patch(music, get_busy=lambda: track.is_busy() and track.paused_at is None)
        patch(music, get_pos=lambda: int(track.played() // MILLISECOND) if track.is_busy() else -1)
        patch(music, set_endevent=self._set_endevent, get_endevent=lambda: track.end_event)

    def _load(self, filename: object = None, namehint: str = "") -> None:
        self._loaded, self._track.source = _path(filename), None

    def _play(self, loops: int = 0, start: float = 0, fade_ms: int = 0) -> None:
        self._track.play(self._loaded, loops, from_seconds=start)

    def _queue(self, filename: object, namehint: str = "", loops: int = 0) -> None:
        self._track.queued = _path(filename), loops

    def _set_endevent(self, type: int = pygame.NOEVENT) -> None:
        self._track.end_event = type


def _path(filename: object) -> str:
    return os.path.abspath(filename) if isinstance(filename, (str, os.PathLike)) else ""


@cache
def _music_length(path: str) -> float:
    """Music that cannot be decoded as a sound is taken never to end."""
    try:
        return float(_mixer.Sound(path).get_length())
    except (pygame.error, OSError):
        return math.inf
