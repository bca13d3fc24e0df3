"""Turns keys, clicks, drags and gamepads into held buttons."""

from collections import defaultdict

import pygame
from pygame._sdl2 import controller

from host_sim.window.case import Case
from host_sim.window.keyboard import Key, is_shortcut
from host_sim.window.stick import Stick

_BY_PAD_BUTTON = {
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_A: "a",
    pygame.CONTROLLER_BUTTON_B: "b",
    pygame.CONTROLLER_BUTTON_START: "menu",
    pygame.CONTROLLER_BUTTON_BACK: "menu",
}
_SHORTEST_DRAG = 12  # In the panel's pixels: under half a tile.
_AXES = (0, 1)  # The first stick. The rest are other sticks, triggers and throttles.
_SHORTEST_MS = 25  # The firmware polls, so a tap inside one batch of events is stretched to this.


class Controls:
    def __init__(self) -> None:
        controller.init()
        self._sources: dict[object, str] = {}  # What is down, and the button that it stands for.
        self._held_until_ms: dict[str, float] = {}
        self._devices: list[object] = []  # A gamepad sends events only while it is held open.
        self._drag_from: pygame.Vector2 | None = None
        self._plain_sticks: set[int] = set()
        self._sticks: dict[object, Stick] = defaultdict(lambda: Stick(_SHORTEST_MS))

    def held(self, now_ms: float) -> set[str]:
        stretched = {name for name, until in self._held_until_ms.items() if now_ms < until}
        pushed = (stick.held(now_ms) for stick in self._sticks.values())
        return stretched.union(self._sources.values(), *pushed)

    def handle(self, event: pygame.Event, case: Case, now_ms: float) -> None:
        def hold(source: object, name: str | None) -> None:
            if name is None:
                self._sources.pop(source, None)
            elif self._sources.get(source) != name:
                self._sources[source] = name
                self._held_until_ms[name] = now_ms + _SHORTEST_MS

        def tilt(value: float) -> None:
            if event.axis in _AXES:
                self._sticks[device].move_axis(event.axis, value, now_ms)

        kind, device = event.type, getattr(event, "instance_id", None)
        if kind == pygame.KEYDOWN:
            if not is_shortcut(event):
                hold(key := Key.of(event), key.button())
        elif kind == pygame.KEYUP:
            for source in list(self._sources):
                if isinstance(source, Key) and source.same_as(Key.of(event)):
                    hold(source, None)
        elif kind == pygame.MOUSEBUTTONDOWN and event.button == 1:
            hold("mouse", case.button_at(event.pos))
            self._drag_from = case.point_at(event.pos) if case.is_on_screen(event.pos) else None
        elif kind == pygame.MOUSEMOTION or (kind == pygame.MOUSEBUTTONUP and event.button == 1):
            if way := self._drag(case, event.pos):
                self._held_until_ms[way] = now_ms + _SHORTEST_MS
            if kind == pygame.MOUSEBUTTONUP:
                hold("mouse", None)
                self._drag_from = None
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = kind == pygame.CONTROLLERBUTTONDOWN
            hold(("pad", event.button), _BY_PAD_BUTTON.get(event.button) if down else None)
        elif kind == pygame.CONTROLLERAXISMOTION:
            tilt(event.value / 32768)
        elif kind == pygame.JOYDEVICEADDED:
            self._open(event.device_index)
        elif kind in (pygame.JOYDEVICEREMOVED, pygame.WINDOWFOCUSLOST):
            self._sources.clear()
            for stick in self._sticks.values():
                stick.release(now_ms)
        elif device not in self._plain_sticks:
            return
        elif kind == pygame.JOYAXISMOTION:
            tilt(event.value)
        elif kind == pygame.JOYHATMOTION:
            x, y = event.value
            self._sticks[device, getattr(event, "hat", 0)].move_hat(x, -y, now_ms)
        elif kind in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            name = ("a", "b", "menu")[min(event.button, 2)]
            hold(("button", event.button), name if kind == pygame.JOYBUTTONDOWN else None)

    def _drag(self, case: Case, position: tuple[int, int]) -> str | None:
        """Return a drag's direction, once, as soon as it has gone far enough."""
        if self._drag_from is None:
            return None
        x, y = case.point_at(position) - self._drag_from
        if max(abs(x), abs(y)) < _SHORTEST_DRAG:
            return None
        self._drag_from = None
        if abs(x) > abs(y):
            return "right" if x > 0 else "left"
        return "down" if y > 0 else "up"

    def _open(self, index: int) -> None:
        """Use SDL's layout for a gamepad that it knows, and the raw numbers for any other."""
        try:
            if controller.is_controller(index):
                self._devices.append(controller.Controller(index))
            else:
                stick = pygame.Joystick(index)
                self._devices.append(stick)
                self._plain_sticks.add(stick.get_instance_id())
        except RuntimeError:  # It was unplugged again.
            pass
