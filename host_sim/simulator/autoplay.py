"""Lets a bot play a simulated handheld, by pressing its buttons."""

import operator
import sys
import traceback
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from host_sim.models.handheld import Handheld
from host_sim.problem import Problem

_BUTTONS = ("left", "right", "up", "down")
_TAP_MS, _GAP_MS = 30, 190
_CARD_MS = 2000  # How long the win stays on show.


class Bot:
    """The `choose(board)` of a Python file. If it fails, play ends and `problem` says how."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.problem: Problem | None = None
        if not path.is_file():
            raise Problem(f"There is no file {path}.")
        try:
            source = decode_source(path.read_bytes())
        except (SyntaxError, UnicodeDecodeError):
            raise Problem(f"{path} must be saved as UTF-8.") from None
        sys.path.insert(0, str(path.resolve().parent))  # It may import its neighbours.
        # Under its file's name, a bot saved as random.py would import itself.
        module = sys.modules["__bot__"] = ModuleType("__bot__")
        module.__file__ = str(path)
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except (Exception, SystemExit) as error:  # noqa: BLE001
            raise self._failure(error) from None
        self._choose: Any = getattr(module, "choose", None)
        if not callable(self._choose):
            raise Problem(f"{path} must define choose(board), which returns a direction.")

    def play(self, handheld: Handheld) -> Iterator[float]:
        """Script: play until the game is over, or the bot fails."""
        scene = handheld.seam.load("view.scene").scene
        while scene.game and not (scene.page or scene.game.lost() or handheld.errors):
            if scene.card:
                yield _CARD_MS
                if scene.card:  # The win waits for a press, and higher tiles do not.
                    yield from handheld.tap("a", _TAP_MS, _GAP_MS)
                continue
            try:
                direction = self._ask(scene.game.board)
            except Problem as problem:
                self.problem = problem
                return
            yield from handheld.tap(_BUTTONS[direction], _TAP_MS, _GAP_MS)

    def _ask(self, board: Any) -> int:
        frames: list[FrameType] = []

        def keep_frame(frame: FrameType, event: str, argument: object) -> None:
            """Keep the call's frame, which afterwards tells which line returned."""
            frames.append(frame)
            sys.setprofile(None)

        copy = board.copy()
        try:
            sys.setprofile(keep_frame)
            answer = self._choose(copy)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            raise self._failure(error) from None
        direction = operator.index(answer) if hasattr(answer, "__index__") else -1
        if direction in range(4) and board.can_move(direction):
            return direction
        fault = "LEFT, RIGHT, UP or DOWN" if direction not in range(4) else "a possible move"
        what = _BUTTONS[direction].upper() if direction in range(4) else f"{answer!r:.40}"
        inside = frames[0].f_code.co_filename == str(self._path)
        where = f", line {frames[0].f_lineno}" if inside else ""
        raise Problem(
            f"{self._path}{where}: choose gave {what}, which is not {fault}, for {board!r}."
        )

    def _failure(self, error: BaseException) -> Problem:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        message = str(error)
        if isinstance(error, SyntaxError) and error.lineno and not lines:
            lines, message = [error.lineno], error.msg
        where = f", line {lines[-1]}" if lines else ""
        return Problem(f"{self._path}{where}: {type(error).__name__}: {message}")
