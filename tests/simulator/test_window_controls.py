"""Which buttons the window holds for the events of a keyboard or a gamepad."""

import pytest

from host_sim.window import loop
from host_sim.window.case import HEIGHT, WIDTH, Case
from host_sim.window.controls import Controls

pygame = loop.pygame
DOWN, UP = pygame.KEYDOWN, pygame.KEYUP


@pytest.fixture
def presses(monkeypatch):
    """Takes a batch of events every 16 ms, and returns the buttons in the order pressed.

    Those that are still held at the end come again, in capitals.
    """
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.font.init()

    def run(*batches):
        controls, case = Controls(), Case((WIDTH, HEIGHT))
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
