"""Runs a handheld in step with the real clock, showing its panel and playing its sounds."""

import contextlib
import os
import sys
import time
from array import array
from collections.abc import Iterator, Sequence

import pygame

from host_sim import signals
from host_sim.models.handheld import Handheld
from host_sim.models.sound import Sound
from host_sim.problem import Problem
from host_sim.simulator import opening, picture
from host_sim.simulator.autoplay import Bot
from host_sim.window.case import HEIGHT, WIDTH, Case
from host_sim.window.controls import Controls

_STEP_MS = 4
_FRAME_MS = 16
_LONGEST_LAG_S = 0.05  # After a longer stall, the game does not hurry to catch up.
_SAMPLE_RATE = 44100
_KEY_GAP_MS = 700
_STDERR = 2


class NoDisplay(Problem):
    """No window can be opened. The handheld has not been run, so it can be played another way."""


@contextlib.contextmanager
def _without_stderr() -> Iterator[None]:
    """Discard what C libraries print as errors, which does not pass through `sys.stderr`."""
    with open(os.devnull, "wb") as nowhere:
        kept = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(kept, _STDERR)
            os.close(kept)


def _open_display(scale: int | None) -> None:
    try:
        with _without_stderr():  # SDL tries each driver, and their libraries complain as they fail.
            pygame.display.init()
        # Without a display, SDL quietly falls back on one that nobody can see.
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("none was found")
        width, height = pygame.display.get_desktop_sizes()[0]
        scale = scale or max(1, min(4, width * 9 // 10 // WIDTH, height * 9 // 10 // HEIGHT))
        pygame.display.set_mode((WIDTH * scale, HEIGHT * scale), pygame.RESIZABLE)
    except pygame.error as error:
        raise NoDisplay(
            f"There is no display for the window ({error}). Run this on a desktop, or add"
            ' this to play without a window: --keys "left down" --screenshot out.png'
        ) from None
    pygame.key.stop_text_input()  # Otherwise an input method, as for Chinese, takes the letters.
    pygame.display.set_caption("arcade2048")
    pygame.display.set_allow_screensaver(True)
    pygame.font.init()


def _open_audio() -> bool:
    try:
        with _without_stderr():  # ALSA complains at length of a missing sound card.
            pygame.mixer.init(_SAMPLE_RATE, -16, 1, 512, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        print("There is no audio device, so the game is silent.", file=sys.stderr)
        return False
    return True


def resample(sound: Sound) -> bytes:
    """Return a sound as 16-bit samples at the mixer's rate. Like a DAC, it holds each level."""
    count = len(sound.samples) * _SAMPLE_RATE // sound.rate
    levels = (sound.samples[index * sound.rate // _SAMPLE_RATE] for index in range(count))
    return array("h", (3 * level for level in levels)).tobytes()


class Window:
    def __init__(self, handheld: Handheld, scale: int | None) -> None:
        _open_display(scale)
        self._handheld = handheld
        self._audible = _open_audio()
        self._controls = Controls()
        self._case = Case(pygame.display.get_window_size())
        self._drawn: object = None
        self._has_lit = False
        self._held: Sound | None = None
        self._looping: pygame.mixer.Sound | None = None
        self._open = True

    def script(
        self, keys: list[str], bot: Bot | None = None, signals_received: Sequence[int] = ()
    ) -> Iterator[float]:
        """Press `keys`, let any bot play, and then leave the buttons to the player.

        It goes on until the window closes, or a signal appears in `signals_received`.
        """
        handheld = self._handheld
        steps = opening(handheld, keys, bot, _KEY_GAP_MS) if keys or bot else iter(())
        now_ms, opening_due_ms = 0, 0.0
        epoch = time.monotonic()
        while self._open and not (signals_received or (bot and bot.problem)):
            if now_ms >= opening_due_ms:
                if (wait_ms := next(steps, None)) is not None:
                    opening_due_ms += wait_ms
                else:
                    handheld.held.clear()
                    handheld.held.update(self._controls.held(now_ms))
            self._take_events(now_ms)
            self._play_sounds()
            if not now_ms % _FRAME_MS:
                self._draw(now_ms)
            yield _STEP_MS
            now_ms += _STEP_MS
            lead_s = epoch + now_ms / 1000 - time.monotonic()
            time.sleep(max(0.0, lead_s))
            epoch -= min(0.0, lead_s + _LONGEST_LAG_S)
        handheld.interrupt()  # An RP2040 then writes the save that it was holding back.
        yield 100

    def _take_events(self, now_ms: int) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self._open = False
            elif event.type == pygame.WINDOWEXPOSED:
                self._drawn = None
            elif event.type in (pygame.WINDOWSIZECHANGED, pygame.KEYMAPCHANGED):
                self._case, self._drawn = Case(pygame.display.get_window_size()), None
            self._controls.handle(event, self._case, now_ms)

    def _play_sounds(self) -> None:
        speaker = self._handheld.speaker
        for sound in speaker.sounds if self._audible else ():
            if not sound.was_held:
                pygame.mixer.Sound(buffer=resample(sound)).play()
        speaker.sounds.clear()
        if self._audible and speaker.held is not self._held:
            self._held = held = speaker.held
            if self._looping:
                self._looping.stop()
            if held:  # One cycle is too few of the mixer's samples to keep its pitch.
                cycles = Sound(0, held.samples * (held.hertz // 8 + 1), held.rate)
                self._looping = pygame.mixer.Sound(buffer=resample(cycles))
                self._looping.play(loops=-1)

    def _draw(self, now_ms: int) -> None:
        handheld = self._handheld
        shake = (-2, 2)[now_ms // _FRAME_MS % 2] if handheld.rumbling() else 0
        self._has_lit |= handheld.panel.lit()
        asleep = self._has_lit and not handheld.panel.awake  # A panel also powers up asleep.
        state = (handheld.panel.lit(), asleep, set(handheld.held), shake)
        surface = pygame.display.get_surface()
        if surface and (handheld.panel.windows or state != self._drawn):
            handheld.panel.windows.clear()
            self._drawn = state
            self._case.draw(surface, picture(handheld.panel), handheld.held, shake, asleep)
            pygame.display.flip()


def play(handheld: Handheld, keys: list[str], scale: int | None, bot: Bot | None = None) -> None:
    with signals.deferred() as signals_received:
        try:
            handheld.run(Window(handheld, scale).script(keys, bot, signals_received))
        finally:
            pygame.quit()
