"""Lays the game out as lines of text, within 80 columns by 24."""

import re

from blessed import Terminal

from host_sim.terminal.mirror import Mirror, Row

# Widths, in the terminal's columns.
_TILE_WIDTH = 7
_PAGE_WIDTH = 44
_VALUE_WIDTH = 10
_SIDEBAR_WIDTH = 25
_ARROWS = str.maketrans("\x11\x10", "<>")  # The firmware's arrows are control codes.
_ONLY_PIXELS = "This program is not the game, so it needs the window or --screenshot."


class Screen:
    """Without `colour`, tiles have borders and the chosen row has marks."""

    def __init__(self, terminal: Terminal, mirror: Mirror, colour: bool) -> None:
        self._terminal = terminal
        self._mirror = mirror
        self._colour = colour

    def lines(self) -> list[str]:
        mirror = self._mirror
        if mirror.page:
            return [
                "",
                *(self._row(row, _PAGE_WIDTH) for row in mirror.page),
                "",
                self._keys("a_choose", "b_back"),
            ]
        if not mirror.game:
            return [_ONLY_PIXELS, "", "Q: quit"]
        board, sidebar = self._board(), self._sidebar()
        board += [" " * self._terminal.length(board[0])] * (len(sidebar) - len(board))
        sidebar += [""] * (len(board) - len(sidebar))
        return [*map("  ".join, zip(board, sidebar, strict=True)), "", self._board_keys()]

    def _board(self) -> list[str]:
        board = self._mirror.game.board
        size, height = board.size, 3 if board.size < 6 else 2
        corner, across, down = "   " if self._colour else "+-|"
        rule = corner + (across * _TILE_WIDTH + corner) * size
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
        label = mirror.shorten(1 << exponent, _TILE_WIDTH) if exponent and labelled else ""
        return self._coloured(mirror.theme.fill(exponent), label.center(_TILE_WIDTH))

    def _coloured(self, fill: int, words: str) -> str:
        """Return words on one of the firmware's colours: RGB565, with the bytes swapped."""
        if not self._colour:
            return words
        terminal = self._terminal
        plain = fill >> 8 | (fill & 0xFF) << 8
        ground = terminal.on_color_rgb(plain >> 8 & 0xF8, plain >> 3 & 0xFC, plain << 3 & 0xF8)
        ink = terminal.color_rgb(*[255 if self._mirror.themes.ink_on(fill) else 0] * 3)
        return f"{ground}{ink}{words}{terminal.normal}"

    def _sidebar(self) -> list[str]:
        mirror = self._mirror
        game, tr = mirror.game, mirror.tr
        notice = tr(mirror.captions[0] or game.mode.rules.name).replace("\n", " ")
        if mirror.hint is not None:
            notice = f"{tr('key_hint').capitalize()}: {tr('term_ways').split()[mirror.hint]}"
        score = f"{game.board.score}{'*' if game.aided else ''}"
        figures = {
            tr("score"): f"{score}  +{mirror.gain}" if mirror.gain else score,
            tr("best"): game.best(),
            tr("moves"): game.moves,
        }
        width = max(map(self._terminal.length, figures))
        lines = [f"{self._terminal.ljust(name, width)} {value}" for name, value in figures.items()]
        card = [self._row(row, _SIDEBAR_WIDTH) for row in mirror.card]
        return ["", *lines, "", notice, "", *card]

    def _board_keys(self) -> str:
        tr, (_, a_does, b_does) = self._mirror.tr, self._mirror.captions
        keys = {"?" if a_does == "key_hint" else "Enter": a_does, "U": b_does}
        actions = [f"{key}: {tr(does).lower()}" for key, does in keys.items() if does]
        return self._keys(*actions, f"M: {tr('term_menu')}")

    def _keys(self, *actions: str) -> str:
        tr = self._mirror.tr
        words = [tr("term_move"), *map(tr, actions), f"Q: {tr('term_quit')}"]
        return self._for_keyboard("   ".join(words))

    def _for_keyboard(self, words: str) -> str:
        """Name keys in place of the handheld's buttons. A is Enter, since the A key moves left."""
        tr = self._mirror.tr
        words = re.sub(f"{re.escape(tr('term_pad'))}(?=[:：])", lambda _: tr("term_arrows"), words)
        return re.sub(r"\bA(?=[:：])", "Enter", words)

    def _row(self, row: Row, width: int) -> str:
        terminal, (style, words) = self._terminal, row
        first, *others = self._for_keyboard(words).translate(_ARROWS).split("\t")
        columns = "".join(terminal.rjust(column, _VALUE_WIDTH) for column in others)
        inner = width - 4
        if others:
            line = terminal.ljust(first, inner - terminal.length(columns)) + columns
        else:
            line = terminal.center(first, inner)
        if style == self._mirror.pages.CHOSEN:
            return self._coloured(self._mirror.theme.accent, f"> {line} <")
        return f"  {line}  "
