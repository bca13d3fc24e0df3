"""How the handheld is drawn around its screen."""

from collections import defaultdict

import pytest
from PIL import Image, ImageChops

from host_sim.window import keyboard, loop
from host_sim.window.case import BUTTONS, HEIGHT, WIDTH, Case

pygame = loop.pygame
PICTURE = Image.frombytes("RGB", (160, 128), bytes(n % 251 for n in range(3 * 160 * 128)))


@pytest.fixture(autouse=True)
def display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.font.init()
    yield
    pygame.quit()


@pytest.fixture
def layout(monkeypatch):
    """Has SDL report a layout, given as what the key at each US letter's place types."""

    def use(**typed):
        places = {ord(char): getattr(pygame, f"KSCAN_{us}") for us, char in typed.items()}
        monkeypatch.setattr(pygame.key, "ScancodeWrapper", lambda _: defaultdict(int, places))

    return use


def drawn(scale, held=(), shake=0, margin=0):
    surface = pygame.Surface((WIDTH * scale + 2 * margin, HEIGHT * scale + 2 * margin))
    Case(surface.size).draw(surface, PICTURE, set(held), shake)
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


@pytest.mark.parametrize(("scale", "shake", "margin"), [(1, 0, 0), (3, -2, 0), (5, 2, 31)])
def test_the_screen_is_crisp_and_in_its_place(scale, shake, margin):
    expected = PICTURE.resize((160 * scale, 128 * scale), Image.Resampling.NEAREST)
    x, y = 64 * scale + margin + shake, 14 * scale + margin
    screen = drawn(scale, BUTTONS, shake, margin).crop((x, y, x + 160 * scale, y + 128 * scale))
    assert screen.tobytes() == expected.tobytes()


@pytest.mark.parametrize("corner", [(0, 0, 60, 60), (172, 22, 186, 36)], ids=["body", "bezel"])
def test_corners_are_smooth(corner):
    assert len(drawn(3).crop(corner).getcolors(4096)) > 3  # Hard edges leave three at most.


@pytest.mark.parametrize(("name", "turn"), [("right", 0), ("up", -90), ("left", 180), ("down", 90)])
def test_each_button_of_the_pad_has_an_arrow_that_points_its_way(name, turn):
    x, y = (4 * at for at in BUTTONS[name][0])
    face = drawn(4).crop((x - 22, y - 22, x + 22, y + 22)).rotate(turn).convert("L")
    arrow = face.point(lambda level: 255 * (level > 200))
    arrow = arrow.crop(arrow.getbbox())
    heights = [
        arrow.crop((column, 0, column + 1, arrow.height)).histogram()[255]
        for column in range(1, arrow.width)
    ]
    assert heights == sorted(heights, reverse=True)
    assert heights[0] > 4 * heights[-1]


@pytest.mark.parametrize("name", BUTTONS)
def test_holding_a_button_lights_it_and_nothing_else(name):
    (x, y), radius, _, _ = BUTTONS[name]
    lit = ImageChops.difference(drawn(2), drawn(2, [name])).getbbox()
    assert lit == pytest.approx([2 * (at + d) for d in (-radius, radius) for at in (x, y)], abs=2)


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ({"W": "z", "A": "q", "Z": "w", "M": ",", "SEMICOLON": "m"}, "ZQSDXWBM"),
        (dict(zip("WASDXZBM", "цфывчяиь", strict=True)), "ЦФЫВЧЯИЬ"),
        ({"W": "b", "B": "k", "S": "ß"}, "BAßDXZKM"),
        ({"W": "ص", "A": "ش"}, "WASDXZBM"),
    ],
    ids=["french", "russian", "b is taken", "not in the font"],
)
def test_keys_are_labelled_as_the_layout_has_them(layout, typed, labels):
    layout(**typed)
    assert "".join(map(keyboard.labels().get, "WASDXZBM")) == labels


@pytest.mark.parametrize("letter", "WASDXZBM")
def test_the_case_shows_every_letter_key(layout, letter):
    before = drawn(2)
    layout(**{letter: "ж"})
    assert drawn(2).tobytes() != before.tobytes()
