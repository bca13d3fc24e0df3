"""Which buttons the window holds for the events of a keyboard or a gamepad."""

import math
from types import SimpleNamespace

import pytest

from host_sim.window import loop
from host_sim.window.case import HEIGHT, WIDTH, Case
from host_sim.window.controls import Controls

pygame = loop.pygame
DOWN, UP = pygame.KEYDOWN, pygame.KEYUP
PLAIN = 7  # A joystick for which SDL knows no layout.
PAUSE = [[]] * 5


@pytest.fixture
def presses(monkeypatch):
    """Takes a batch of events every 16 ms, and returns the buttons in the order pressed.

    Those that are still held at the end come again, in capitals.
    """
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.font.init()
    monkeypatch.setattr("host_sim.window.controls.controller.is_controller", lambda index: False)
    monkeypatch.setattr(
        pygame, "Joystick", lambda index: SimpleNamespace(get_instance_id=lambda: index)
    )

    def run(*batches):
        controls, case = Controls(), Case((WIDTH, HEIGHT))
        controls.handle(pygame.Event(pygame.JOYDEVICEADDED, device_index=PLAIN), case, 0)
        pending, pressed, held = list(batches), [], set()
        for now_ms in range(0, 16 * len(batches) + 100, 4):
            pressed += sorted(controls.held(now_ms) - held)
            held = controls.held(now_ms)
            for kind, details in pending.pop(0) if pending and not now_ms % 16 else ():
                controls.handle(pygame.Event(kind, details), case, now_ms)
        return " ".join(pressed + sorted(name.upper() for name in held))

    yield run
    pygame.quit()


def key(kind, place, letter, mod=0):
    """The key that is `place` on a US keyboard, and types `letter` on this one."""
    return kind, {"scancode": getattr(pygame, f"KSCAN_{place}"), "key": ord(letter), "mod": mod}


@pytest.mark.parametrize(
    "letters", ["wasdxzbm", "zqsdxwb,", "цфывчяиь", ",aoeq;xm"], ids=["us", "fr", "ru", "dvorak"]
)
def test_letter_keys_go_by_their_place(presses, letters):
    keys = zip("WASDXZBM", letters, strict=True)
    taps = [presses([key(DOWN, *each), key(UP, *each)]) for each in keys]
    assert taps == ["up", "left", "down", "right", "a", "b", "b", "menu"]


@pytest.mark.parametrize(
    ("place", "letter", "expected"),
    [
        ("Q", "a", ""),
        ("SEMICOLON", "m", "menu"),
        ("N", "b", "b"),
        ("W", "b", "up"),
        ("CAPSLOCK", "\x1b", "menu"),
    ],
)
def test_only_initials_and_named_keys_follow_the_layout(presses, place, letter, expected):
    assert presses([key(DOWN, place, letter), key(UP, place, letter)]) == expected


def test_an_event_may_carry_only_its_key(presses):
    names = ["w", "a", "s", "d", "x", "z", "b", "m", "UP", "SPACE", "RETURN", "BACKSPACE", "ESCAPE"]
    codes = [{"key": getattr(pygame, f"K_{name}")} for name in names]
    taps = [presses([(DOWN, code), (UP, code)]) for code in codes]
    assert " ".join(taps) == "up left down right a b b menu up a a b menu"


@pytest.mark.parametrize("modifier", ["LCTRL", "RCTRL", "LALT", "RALT", "MODE", "LGUI", "RGUI"])
def test_a_shortcut_is_not_a_press(presses, modifier):
    mod = getattr(pygame, f"KMOD_{modifier}")
    arrow = (DOWN, {"key": pygame.K_LEFT, "mod": mod})
    assert presses([key(DOWN, "W", "w", mod), key(DOWN, "Z", "z", mod), arrow]) == ""


def test_shift_and_the_locks_change_nothing(presses):
    mod = pygame.KMOD_SHIFT | pygame.KMOD_CAPS | pygame.KMOD_NUM
    assert presses([key(DOWN, "W", "w", mod)]) == "up UP"


@pytest.mark.parametrize(
    "release",
    [key(UP, "W", "w", pygame.KMOD_LCTRL), key(UP, "W", "ц"), (UP, {"key": pygame.K_w})],
    ids=["ctrl", "new layout", "no scancode"],
)
def test_a_key_lets_go_whatever_changed_while_it_was_down(presses, release):
    assert presses([key(DOWN, "W", "w"), key(DOWN, "X", "x")], [release]) == "a up A"


def pad_axis(axis, value, device=1):
    details = {"instance_id": device, "axis": axis, "value": int(value * 32767)}
    return pygame.CONTROLLERAXISMOTION, details


def plain_axis(axis, value):
    return pygame.JOYAXISMOTION, {"instance_id": PLAIN, "axis": axis, "value": value}


@pytest.fixture(params=[pad_axis, plain_axis])
def axis(request):
    return request.param


@pytest.fixture(params=[(0, 1), (1, 0)], ids=["x first", "y first"])
def stick(request, presses, axis):
    """Moves a stick from point to point, with each axis in a frame of its own."""

    def run(*points):
        batches = []
        for point in points:
            batches += [[axis(index, point[index])] for index in request.param] + PAUSE
        return presses(*batches)

    return run


def test_a_push_at_any_slant_is_one_move_along_its_longer_axis(stick):
    for degrees in range(2, 360, 5):
        point = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        expected = ["right", "down", "left", "up"][round(degrees / 90) % 4]
        assert stick(point, (0, 0)) == expected, degrees


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(0.4, 0.3)], ""),
        ([(0.5, 0.45)], "right RIGHT"),
        ([(0.72, 0.68), (0.66, 0.75), (0.75, 0.66), (0.3, 0.9)], "right RIGHT"),
        ([(0.65, 0), (0.5, 0), (0.65, 0)], "right RIGHT"),
        ([(1, 0), (0, 0), (-0.5, 0), (0, 0)], "right"),
        ([(1, 0), (0.2, 0), (1, 0), (0, 0), (0, -1)], "right right up UP"),
        ([(1, 0), (-1, 0)], "right left LEFT"),
        ([(0.75, 0.65), (-0.75, 0.65)], "right left LEFT"),
        ([(0.75, 0.65), (-0.75, -0.65)], "right left LEFT"),
        ([(0.75, 0.65), (-0.6, -0.8)], "right up UP"),
    ],
    ids=[
        "nudge",
        "light slant",
        "wobble",
        "tremble",
        "spring back",
        "again",
        "across",
        "across and low",
        "across at a slant",
        "across to the other axis",
    ],
)
def test_a_push_lasts_until_the_stick_comes_back_or_crosses_over(stick, points, expected):
    assert stick(*points) == expected


def test_the_briefest_push_counts(presses, axis):
    assert presses([axis(0, 0.62), axis(1, 0.75), axis(1, 0), axis(0, 0)]) == "down"


def test_a_full_push_does_not_wait_for_the_other_axis(presses, axis):
    assert presses([axis(0, 1)], [key(DOWN, "X", "x")]) == "right a A RIGHT"


def test_other_axes_and_other_gamepads_do_not_disturb_a_push(presses):
    others = [pad_axis(0, 0, device=2), pad_axis(2, -1)]
    assert presses([pad_axis(0, 1)], others, *PAUSE, [pad_axis(0, 0.9)]) == "right RIGHT"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([(1, 1), (0, 1), (0, 0)], "right"),
        ([(0, 1), (1, 1), (1, 0), (0, 0)], "up"),
        ([(1, 0), (0, -1)], "right down DOWN"),
        ([(1, 1), (-1, -1)], "right left LEFT"),
    ],
)
def test_one_push_of_a_hat_is_one_move(presses, values, expected):
    batches = []
    for value in values:
        details = {"instance_id": PLAIN, "hat": 0, "value": value}
        batches += [[(pygame.JOYHATMOTION, details)], *PAUSE]
    assert presses(*batches) == expected


@pytest.mark.parametrize("kind", [pygame.WINDOWFOCUSLOST, pygame.JOYDEVICEREMOVED])
def test_losing_the_focus_or_a_gamepad_lets_go_of_a_push_for_good(presses, axis, kind):
    lost = [(kind, {"instance_id": 3})]
    assert presses([axis(0, 1)], *PAUSE, lost, *PAUSE, [axis(0, 0.95)]) == "right"


def test_the_keypad_vis_keys_and_the_question_mark(presses):
    codes = [pygame.K_KP4, pygame.K_KP2, pygame.K_KP8, pygame.K_KP6, pygame.K_KP_ENTER]
    keys = [{"key": code} for code in codes] + [key(DOWN, c.upper(), c)[1] for c in "hjkl"]
    keys.append(key(DOWN, "SLASH", "/", pygame.KMOD_SHIFT)[1])
    batches = [batch for each in keys for batch in ([(DOWN, each), (UP, each)], *PAUSE)]
    assert presses(*batches) == "left down up right a left down up right a"


@pytest.mark.parametrize(
    ("path", "pressed"),
    [
        ([(140, 80), (160, 85), (200, 20)], "right"),
        ([(140, 80), (137, 60)], "up"),
        ([(70, 80), (5, 80)], "left"),
        ([(140, 80), (145, 84)], ""),
        ([(140, 160), (140, 60)], ""),
    ],
)
def test_a_drag_across_the_screen_is_one_move(presses, path, pressed):
    moves = [[(pygame.MOUSEMOTION, {"pos": point})] for point in path[1:]]
    down, up = ({"button": 1, "pos": point} for point in (path[0], path[-1]))
    batches = [[(pygame.MOUSEBUTTONDOWN, down)], *moves, [(pygame.MOUSEBUTTONUP, up)]]
    assert presses(*batches, [(pygame.MOUSEMOTION, {"pos": (100, 20)})]) == pressed


@pytest.mark.parametrize(
    ("button", "name"),
    [
        ("DPAD_LEFT", "left"),
        ("DPAD_RIGHT", "right"),
        ("DPAD_UP", "up"),
        ("DPAD_DOWN", "down"),
        ("A", "a"),
        ("B", "b"),
        ("START", "menu"),
        ("BACK", "menu"),
        ("X", ""),
    ],
)
def test_a_gamepads_button_is_held_until_it_is_let_go(presses, button, name):
    details = {"instance_id": 1, "button": getattr(pygame, f"CONTROLLER_BUTTON_{button}")}
    down, up = [(pygame.CONTROLLERBUTTONDOWN, details)], [(pygame.CONTROLLERBUTTONUP, details)]
    assert presses(down).split() == f"{name} {name.upper()}".split()
    assert presses(down, *PAUSE, up) == name


@pytest.mark.parametrize(("button", "name"), [(0, "a"), (1, "b"), (2, "menu"), (9, "menu")])
def test_a_plain_joysticks_button_is_held_until_it_is_let_go(presses, button, name):
    details = {"instance_id": PLAIN, "button": button}
    down, up = [(pygame.JOYBUTTONDOWN, details)], [(pygame.JOYBUTTONUP, details)]
    assert presses(down) == f"{name} {name.upper()}"
    assert presses(down, *PAUSE, up) == name


def test_a_gamepads_raw_events_are_not_counted_as_well(presses):
    assert presses([(pygame.JOYBUTTONDOWN, {"instance_id": 1, "button": 0})]) == ""


def test_a_gamepad_that_is_plugged_in_is_opened(presses, monkeypatch):
    opened = []
    monkeypatch.setattr("host_sim.window.controls.controller.is_controller", lambda index: True)
    monkeypatch.setattr("host_sim.window.controls.controller.Controller", opened.append)
    presses()
    assert opened == [PLAIN]
