"""Turns keys, clicks and gamepads into held buttons."""

import pygame
from pygame._sdl2 import controller

from host_sim.window.case import Case
from host_sim.window.keyboard import Key, is_shortcut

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
_AXES = {0: ("left", "right"), 1: ("up", "down")}
_TILT, _LEVEL = 0.6, 0.4  # A stick presses beyond the first and lets go inside the second.
_SHORTEST_MS = 25  # The firmware polls, so a tap inside one batch of events is stretched to this.


class Controls:
    def __init__(self) -> None:
        controller.init()
        self._sources: dict[object, str] = {}  # What is down, and the button that it stands for.
        self._at_least_until: dict[str, float] = {}
        self._devices: list[object] = []  # A gamepad sends events only while it is held open.
        self._plain_sticks: set[int] = set()

    def held(self, now_ms: float) -> set[str]:
        stretched = {name for name, until in self._at_least_until.items() if now_ms < until}
        return stretched | set(self._sources.values())

    def handle(self, event: pygame.Event, case: Case, now_ms: float) -> None:
        def hold(source: object, name: str | None) -> None:
            if name is None:
                self._sources.pop(source, None)
            elif self._sources.get(source) != name:
                self._sources[source] = name
                self._at_least_until[name] = now_ms + _SHORTEST_MS

        def tilt(source: object, axis: int, value: float) -> None:
            if axis in _AXES and not _LEVEL <= abs(value) <= _TILT:
                hold((source, axis), _AXES[axis][value > 0] if abs(value) > _TILT else None)

        kind = event.type
        if kind == pygame.KEYDOWN:
            if not is_shortcut(event):
                hold(key := Key.of(event), key.button())
        elif kind == pygame.KEYUP:
            for source in list(self._sources):
                if isinstance(source, Key) and source.same_as(Key.of(event)):
                    hold(source, None)
        elif kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == 1:
            hold("mouse", case.button_at(event.pos) if kind == pygame.MOUSEBUTTONDOWN else None)
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = kind == pygame.CONTROLLERBUTTONDOWN
            hold(("pad", event.button), _BY_PAD_BUTTON.get(event.button) if down else None)
        elif kind == pygame.CONTROLLERAXISMOTION:
            tilt("pad stick", event.axis, event.value / 32768)
        elif kind == pygame.JOYDEVICEADDED:
            self._open(event.device_index)
        elif kind in (pygame.JOYDEVICEREMOVED, pygame.WINDOWFOCUSLOST):
            self._sources.clear()
        elif getattr(event, "instance_id", None) not in self._plain_sticks:
            return
        elif kind == pygame.JOYAXISMOTION:
            tilt("stick", event.axis, event.value)
        elif kind == pygame.JOYHATMOTION:
            tilt("hat", 0, event.value[0])
            tilt("hat", 1, -event.value[1])
        elif kind in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            name = ("a", "b", "menu")[min(event.button, 2)]
            hold(("button", event.button), name if kind == pygame.JOYBUTTONDOWN else None)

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
