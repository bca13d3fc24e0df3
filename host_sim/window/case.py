"""Draws the handheld around its screen. Sizes are in pixels of the small panel."""

import pygame
from PIL import Image

WIDTH, HEIGHT = 288, 168
_SCREEN = pygame.Rect(64, 14, 160, 128)
_DESK, _BODY, _RIM, _BEZEL = "#14141c", "#f0b429", "#b87d12", "#23232d"
_BUTTON, _PRESSED, _LEGEND, _PRINT = "#30303c", "#e8590c", "#f4f4f4", "#4a3200"

# Each button's middle, radius, face, and the caption beneath it.
BUTTONS = {
    "left": ((16, 78), 9, "A", ""),
    "right": ((48, 78), 9, "D", ""),
    "up": ((32, 62), 9, "W", ""),
    "down": ((32, 94), 9, "S", "or arrows"),
    "a": ((267, 64), 11, "A", "X or Space"),
    "b": ((245, 94), 11, "B", "Z or Backspace"),
    "menu": ((256, 132), 6, "", "Menu: M or Esc"),
}


class Case:
    """The handheld at the largest whole scale that fits `size`, so that pixels stay square."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._scale = scale = max(1, min(size[0] // WIDTH, size[1] // HEIGHT))
        self._origin = pygame.Vector2(
            (size[0] - WIDTH * scale) // 2, (size[1] - HEIGHT * scale) // 2
        )
        self._small = pygame.font.Font(None, max(10, 8 * scale))
        self._large = pygame.font.Font(None, 14 * scale)

    def button_at(self, position: tuple[int, int]) -> str | None:
        point = (position - self._origin) / self._scale
        hits = (
            name for name, (at, radius, *_) in BUTTONS.items() if point.distance_to(at) <= radius
        )
        return next(hits, None)

    def draw(
        self, surface: pygame.Surface, picture: Image.Image, held: set[str], shake: int
    ) -> None:
        scale = self._scale
        origin = self._origin + pygame.Vector2(shake, 0)

        def place(rect: pygame.Rect) -> pygame.Rect:
            return pygame.Rect(
                origin + pygame.Vector2(rect.topleft) * scale, (rect.w * scale, rect.h * scale)
            )

        def write(font: pygame.font.Font, words: str, colour: str, x: int, y: int) -> None:
            label = font.render(words, True, colour)
            surface.blit(label, label.get_rect(center=origin + pygame.Vector2(x, y) * scale))

        surface.fill(_DESK)
        body = place(pygame.Rect(2, 2, WIDTH - 4, HEIGHT - 4))
        pygame.draw.rect(surface, _BODY, body, border_radius=22 * scale)
        pygame.draw.rect(surface, _RIM, body, 2 * scale, border_radius=22 * scale)
        pygame.draw.rect(surface, _BEZEL, place(_SCREEN.inflate(10, 10)), border_radius=4 * scale)
        write(self._large, "arcade2048", _PRINT, _SCREEN.centerx, 156)
        for name, ((x, y), radius, face, caption) in BUTTONS.items():
            middle = origin + pygame.Vector2(x, y) * scale
            pygame.draw.aacircle(
                surface, _PRESSED if name in held else _BUTTON, middle, radius * scale
            )
            write(self._large if name in "ab" else self._small, face, _LEGEND, x, y)
            write(self._small, caption, _PRINT, x + 9 * (name == "b"), y + radius + 6)
        if picture.size == (320, 240):  # Its pixels are doubled, so this loses nothing.
            picture = picture.resize((160, 120), Image.Resampling.NEAREST)
        glass = pygame.image.frombytes(picture.tobytes(), picture.size, "RGB")
        screen = place(_SCREEN)
        zoom = min(screen.w / picture.width, screen.h / picture.height)
        glass = pygame.transform.scale_by(glass, int(zoom) or zoom)
        surface.blit(glass, glass.get_rect(center=screen.center))
