"""Shapes with smooth edges, which pygame's filled shapes lack. Sizes are in the window's pixels."""

import pygame

_SUPERSAMPLING = 4  # Each shape is drawn this many times too large, and averaged down.


def _canvas(side: int, colour: str) -> pygame.Surface:
    """Return a clear surface of the shape's colour, so that edges do not blend towards black."""
    canvas = pygame.Surface((side * _SUPERSAMPLING, side * _SUPERSAMPLING), pygame.SRCALPHA)
    canvas.fill((*pygame.Color(colour)[:3], 0))
    return canvas


def disc(radius: int, colour: str) -> pygame.Surface:
    canvas = _canvas(2 * radius, colour)
    pygame.draw.circle(canvas, colour, canvas.get_rect().center, radius * _SUPERSAMPLING)
    return pygame.transform.smoothscale(canvas, (2 * radius, 2 * radius))


def arrow(reach: int, degrees: int, colour: str) -> pygame.Surface:
    """Return a triangle whose tip is `reach` from its middle, and turned clockwise from right."""
    canvas = _canvas(2 * reach, colour)
    tip = pygame.Vector2(reach * _SUPERSAMPLING, 0)
    corners = [canvas.get_rect().center + tip.rotate(degrees + turn) for turn in (0, 120, 240)]
    pygame.draw.polygon(canvas, colour, corners)
    return pygame.transform.smoothscale(canvas, (2 * reach, 2 * reach))


def fill_rounded(surface: pygame.Surface, colour: str, rect: pygame.Rect, radius: int) -> None:
    corner = disc(radius, colour)
    for x in {rect.left, rect.right - 2 * radius}:
        for y in {rect.top, rect.bottom - 2 * radius}:
            surface.blit(corner, (x, y))
    surface.fill(colour, rect.inflate(-2 * radius, 0))
    surface.fill(colour, rect.inflate(0, -2 * radius))
