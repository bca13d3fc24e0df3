"""Lays the game out as lines of text, within 80 columns by 24."""

import re

from blessed import Terminal

from host_sim.terminal.mirror import Mirror, Row

_CELL = 7  # Columns inside a tile.
_PAGE = 44
_NOTES = 25
_HINTS = ("left", "right", "up", "down")
_PAGE_KEYS = "Arrows or WASD: move   Enter: choose   B: back   Q: quit"
_ONLY_PIXELS = "This program is not the game, so it needs the window or --screenshot."
_BUTTON_NAMES = {"A": "Enter", "Pad": "Arrows"}  # The A key is for left.


class Screen:
    """Without `colour`, tiles have borders and the chosen row has marks."""

    def __init__(self, terminal: Terminal, mirror: Mirror, colour: bool) -> None:
        self._terminal = terminal
        self._mirror = mirror
        self._colour = colour

    def lines(self) -> list[str]:
        mirror = self._mirror
        if mirror.page:
            return ["", *(self._row(row, _PAGE) for row in mirror.page), "", _PAGE_KEYS]
        if not mirror.game:
            return [_ONLY_PIXELS, "", "Q: quit"]
        board, notes = self._board(), self._notes()
        board += [" " * self._terminal.length(board[0])] * (len(notes) - len(board))
        notes += [""] * (len(board) - len(notes))
        return [*map("  ".join, zip(board, notes, strict=True)), "", self._keys()]

    def _board(self) -> list[str]:
        board = self._mirror.game.board
        size, height = board.size, 3 if board.size < 6 else 2
        corner, across, down = "   " if self._colour else "+-|"
        rule = corner + (across * _CELL + corner) * size
        lines = [rule]
        for start in range(0, size * size, size):
            for line in range(height):
                cells = board.cells[start : start + size]
                tiles = [self._tile(tile, line == (height - 1) // 2) for tile in cells]
                lines.append(down + down.join(tiles) + down)
            lines.append(rule)
        return lines

    def _tile(self, exponent: int, labelled: bool) -> str:
        mirror = self._mirror
        label = mirror.shorten(1 << exponent, _CELL) if exponent and labelled else ""
        return self._on(mirror.theme.fill(exponent), label.center(_CELL))

    def _on(self, fill: int, words: str) -> str:
        """Return words on one of the firmware's colours: RGB565, with the bytes swapped."""
        if not self._colour:
            return words
        terminal = self._terminal
        plain = fill >> 8 | (fill & 0xFF) << 8
        ground = terminal.on_color_rgb(plain >> 8 & 0xF8, plain >> 3 & 0xFC, plain << 3 & 0xF8)
        ink = terminal.color_rgb(*[255 if self._mirror.themes.ink_on(fill) else 0] * 3)
        return f"{ground}{ink}{words}{terminal.normal}"

    def _notes(self) -> list[str]:
        mirror = self._mirror
        game = mirror.game
        note = mirror.captions[0].replace("\n", " ")
        if mirror.hint is not None:
            note = f"Hint: {_HINTS[mirror.hint]}"
        gain = f"  +{mirror.gain}" if mirror.gain else ""
        figures = [f"Score {game.board.score}{gain}", f"Best  {game.stats.best}"]
        card = [self._row(row, _NOTES) for row in mirror.card]
        return ["", *figures, f"Moves {game.moves}", "", note, "", *card]

    def _keys(self) -> str:
        _, a_does, b_does = self._mirror.captions
        a_key = "H" if a_does == "HINT" else "Enter"
        actions = [
            f"{key}: {does.lower()}" for key, does in ((a_key, a_does), ("U", b_does)) if does
        ]
        return "   ".join(["Arrows or WASD: move", *actions, "M: menu", "Q: quit"])

    def _row(self, row: Row, width: int) -> str:
        style, words = row
        words = re.sub(r"\b(A|Pad):", lambda name: _BUTTON_NAMES[name[1]] + ":", words)
        first, *others = words.split("\t")
        rest = "".join(column.rjust(10) for column in others)
        inner = width - 4
        line = first.ljust(inner - len(rest)) + rest if others else first.center(inner)
        if style == self._mirror.pages.CHOSEN:
            return self._on(self._mirror.theme.accent, f"> {line} <")
        return f"  {line}  "
