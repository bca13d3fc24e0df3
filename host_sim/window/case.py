"""Draws the handheld around its screen. Sizes are in pixels of the small panel."""

import re

import pygame
from PIL import Image

from host_sim.window import keyboard, shapes

WIDTH, HEIGHT = 288, 168
_SCREEN = pygame.Rect(64, 14, 160, 128)
_RIGHT_OF_SCREEN = pygame.Rect(230, 0, 53, HEIGHT)
_DESK, _BODY, _RIM, _BEZEL = "#14141c", "#f0b429", "#b87d12", "#23232d"
_BUTTON, _PRESSED, _LEGEND, _PRINT = "#30303c", "#e8590c", "#f4f4f4", "#4a3200"
_WELL, _KEYCAP, _FAINT = "#d6981c", "#fbdc8e", "#9a9ab0"
_ASLEEP = "Asleep\nPress a button to wake it"

# Each button's middle, radius, face, and the caption beneath it, as for a US keyboard.
BUTTONS = {
    "left": ((16, 78), 9, "←", "A"),
    "right": ((48, 78), 9, "→", "D"),
    "up": ((32, 62), 9, "↑", "W"),
    "down": ((32, 94), 9, "↓", "S"),
    "a": ((267, 64), 11, "A", "X or Space"),
    "b": ((245, 94), 11, "B", "B, Z or\nBackspace"),
    "menu": ((256, 132), 6, "", "Menu: M or Esc"),
}
_ARROW_DEGREES = {"→": 0, "↓": 90, "←": 180, "↑": 270}
# The pad's captions are gathered beneath it, as the keys lie on the keyboard.
_KEYCAPS = {"up": (32, 117), "left": (20, 129), "down": (32, 129), "right": (44, 129)}


class Case:
    """The handheld at the largest whole scale that fits `size`, so that pixels stay square.

    All but the screen is painted once, here, so a new size or keyboard layout needs a new Case.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self._scale = scale = max(1, min(size[0] // WIDTH, size[1] // HEIGHT))
        self._origin = pygame.Vector2(
            (size[0] - WIDTH * scale) // 2, (size[1] - HEIGHT * scale) // 2
        )
        self._small = pygame.font.Font(None, max(10, 8 * scale))
        self._large = pygame.font.Font(None, 14 * scale)
        self._small.align = self._large.align = pygame.FONT_CENTER
        self._body = pygame.Surface((WIDTH * scale, HEIGHT * scale))
        self._paint_body()
        self._paint_captions()
        self._released = {name: self._button(name, _BUTTON) for name in BUTTONS}
        self._pressed = {name: self._button(name, _PRESSED) for name in BUTTONS}

    def point_at(self, position: tuple[int, int]) -> pygame.Vector2:
        """Return where on the case a position in the window is, in the panel's pixels."""
        return (position - self._origin) / self._scale

    def is_on_screen(self, position: tuple[int, int]) -> bool:
        return _SCREEN.collidepoint(self.point_at(position))

    def button_at(self, position: tuple[int, int]) -> str | None:
        point = self.point_at(position)
        hits = (
            name for name, (at, radius, *_) in BUTTONS.items() if point.distance_to(at) <= radius
        )
        return next(hits, None)

    def draw(
        self,
        surface: pygame.Surface,
        picture: Image.Image,
        held: set[str],
        shake: int,
        asleep: bool = False,
    ) -> None:
        origin = self._origin + pygame.Vector2(shake, 0)
        surface.fill(_DESK)
        surface.blit(self._body, origin)
        for name, (middle, *_) in BUTTONS.items():
            button = (self._pressed if name in held else self._released)[name]
            _centre(surface, button, origin + self._at(middle))
        if picture.size == (320, 240):  # Its pixels are doubled, so this loses nothing.
            picture = picture.resize((160, 120), Image.Resampling.NEAREST)
        glass = pygame.image.frombytes(picture.tobytes(), picture.size, "RGB")
        screen = self._scaled(_SCREEN).move(origin)
        zoom = min(screen.w / picture.width, screen.h / picture.height)
        _centre(surface, pygame.transform.scale_by(glass, int(zoom) or zoom), screen.center)
        if asleep:
            _centre(surface, self._large.render(_ASLEEP, True, _FAINT), screen.center)

    def _at(self, point: tuple[int, int]) -> pygame.Vector2:
        return pygame.Vector2(point) * self._scale

    def _scaled(self, rect: pygame.Rect) -> pygame.Rect:
        return pygame.Rect(self._at(rect.topleft), self._at(rect.size))

    def _fill(self, colour: str, rect: pygame.Rect, radius: int) -> None:
        shapes.fill_rounded(self._body, colour, self._scaled(rect), radius * self._scale)

    def _paint_body(self) -> None:
        self._body.fill(_DESK)
        outline = pygame.Rect(2, 2, WIDTH - 4, HEIGHT - 4)
        self._fill(_RIM, outline, 22)
        self._fill(_BODY, outline.inflate(-4, -4), 20)
        wells = {name: _square(at, radius + 1) for name, (at, radius, *_) in BUTTONS.items()}
        wells["left"].union_ip(wells.pop("right"))  # The pad's four wells join into a cross.
        wells["up"].union_ip(wells.pop("down"))
        for well in wells.values():
            self._fill(_WELL, well, min(well.size) // 2)
        self._fill(_BEZEL, _SCREEN.inflate(10, 10), 4)
        name = self._large.render("arcade2048", True, _PRINT)
        _centre(self._body, name, self._at((_SCREEN.centerx, 156)))

    def _paint_captions(self) -> None:
        labels = keyboard.labels()
        for name, ((x, y), radius, _, caption) in BUTTONS.items():
            caption = re.sub(r"\b[A-Z]\b", lambda letter: labels[letter[0]], caption)
            words = self._small.render(caption, True, _PRINT)
            if name in _KEYCAPS:
                keycap = _square(_KEYCAPS[name], 5)
                self._fill(_RIM, keycap.move(0, 1), 2)
                self._fill(_KEYCAP, keycap, 2)
                if caption.isalpha():  # Trimming would lift a comma to the middle of its key.
                    words = _trimmed(words)
                _centre(self._body, words, self._at(keycap.center))
            else:
                place = words.get_rect(midtop=self._at((x, y + radius + 3)))
                self._body.blit(words, place.clamp(self._scaled(_RIGHT_OF_SCREEN)))
        x, y = _KEYCAPS["down"]
        _centre(self._body, self._small.render("or arrows", True, _PRINT), self._at((x, y + 12)))

    def _button(self, name: str, colour: str) -> pygame.Surface:
        _, radius, face, _ = BUTTONS[name]
        button = shapes.disc(radius * self._scale, colour)
        if face in _ARROW_DEGREES:
            legend = shapes.arrow(5 * self._scale, _ARROW_DEGREES[face], _LEGEND)
        else:
            legend = _trimmed(self._large.render(face, True, _LEGEND))
        _centre(button, legend, button.get_rect().center)
        return button


def _square(middle: tuple[int, int], reach: int) -> pygame.Rect:
    return pygame.Rect(middle, (0, 0)).inflate(2 * reach, 2 * reach)


def _trimmed(words: pygame.Surface) -> pygame.Surface:
    """Trim the room that a font leaves for tails, which would push a lone letter off centre."""
    return words.subsurface(words.get_bounding_rect())


def _centre(
    surface: pygame.Surface, image: pygame.Surface, middle: pygame.Vector2 | tuple[int, int]
) -> None:
    surface.blit(image, image.get_rect(center=middle))
