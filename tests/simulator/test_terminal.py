"""`arcade2048 play` in a terminal: a real process on a pseudo-terminal of 80 by 24."""

import os
import re
import select
import signal
import subprocess
import sys

import pyte
import pytest
from wcwidth import wcwidth

from host_sim import simulator
from host_sim.simulator import savedgame
from support.paths import ROOT
from support.player import FAILING_BOT, Player, handheld
from support.scenarios import saved
from support.scenarios.screens import MIDGAME, NEARLY_BOTH, ladder

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
PATIENCE_S = 60  # Only a failing test waits this long.
# .ci/run names the command that it has installed from the wheel.
INSTALLED = os.environ.get("ARCADE2048_COMMAND")
# As in a wheel, the firmware's modules are not on the path.
AS_IF_INSTALLED = (
    "import sys; sys.path = [path for path in sys.path if not path.endswith('firmware/lib')];"
    "import host_sim.__main__"
)
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-c", AS_IF_INSTALLED]


class Terminal:
    def __init__(self, *arguments, size=(24, 80), answers=True, **environment):
        self._ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, size)
        self.modes = termios.tcgetattr(self.theirs)
        self.screen, self.output = pyte.Screen(80, 24), b""
        self._stream = pyte.ByteStream(self.screen)
        if answers:
            self.screen.write_process_input = lambda answer: os.write(self._ours, answer.encode())
        ours = {
            "TERM": "xterm-256color",
            "SDL_VIDEODRIVER": "none-such",
            "NO_COLOR": "",
            "COLORTERM": "",
            "LINES": "",
            "COLUMNS": "",
        }
        self.process = subprocess.Popen(
            [*COMMAND, "play", *arguments],
            cwd=ROOT,
            # A shell starts a background job with SIGINT ignored, and its children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            env=os.environ | ours | environment,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs),
        )

    def _read(self, timeout_s):
        if ready := bool(select.select([self._ours], [], [], timeout_s)[0]):
            self.output += (data := os.read(self._ours, 65536))
            self._stream.feed(data)
        return ready

    def close(self):
        os.close(self._ours)

    def text(self):
        return "\n".join(self.screen.display)

    def type(self, keys, until):
        os.write(self._ours, keys.encode("latin-1"))
        while not re.search(until, self.text()):
            assert self._read(PATIENCE_S), self.text()
        while self._read(0.1):
            pass

    def numbers(self, size=4):
        board = "\n".join(line[: 8 * size + 1] for line in self.screen.display)
        return [int(number) for number in re.findall(r"\d+", board)]

    def finish(self):
        """Return the exit status, having checked that the terminal is as it was."""
        while self.process.poll() is None:
            self._read(0.05)
        while self._read(0):
            pass
        assert termios.tcgetattr(self.theirs) == self.modes
        assert not self.screen.cursor.hidden
        assert self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h") >= 0
        return self.process.returncode


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments, **environment):
        opened.append(Terminal(*arguments, **environment))
        opened[-1].type("", until="Q: ")
        return opened[-1]

    yield start
    for one in opened:
        one.process.kill()
        one.process.wait()


def save(values, **details):
    made = handheld()
    with savedgame.attached(made):
        saved.preset(made, values, **details)


def on_the_handheld():
    made = handheld()
    with savedgame.attached(made):
        return Player(made).tiles()


def test_with_no_display_it_plays_the_windows_saved_game(terminal):
    save(MIDGAME)
    text = terminal()
    assert text.numbers() == [value for value in MIDGAME if value]
    text.type("\x1b[D", until="Moves 8")
    text.type("Sd", until="Moves 10")
    text.type("u", until="Moves 9")
    text.type("?", until="Hint: (left|right|up|down)")
    shown = text.numbers()
    assert len({cell.bg for line in text.screen.buffer.values() for cell in line.values()}) > 5
    text.type("q", until="")
    assert text.finish() == 0
    assert [value for value in on_the_handheld() if value] == shown


def test_a_seed_deals_as_it_does_in_the_window(terminal):
    made = handheld(seed=5)
    made.run(simulator.press_keys(made, ["left", "down", "right", "up"]))
    game = saved.read(made.flash, made.files, "samd").game
    text = terminal("--text", "--seed", "5", "--keys", "left down")
    text.type("dw", until=f"Moves {game.moves}")
    assert text.numbers() == [value for value in game.board.values() if value]


@pytest.mark.parametrize("size", [3, 5, 6])
def test_with_no_color_every_size_fits_in_plain_text(terminal, size):
    save(ladder(size), won=True, score=15 << size * size + 1)
    text = terminal("--text", NO_COLOR="1")
    assert text.text().count("+-------" * size) == size + 1
    assert text.numbers(size)[:3] == [
        8,
        16,
        32,
    ]
    assert not re.search(rb"\x1b\[[0-9;]*[34][0-9][0-9;]*m", text.output)


def test_the_cards_and_the_menu_are_the_handhelds(terminal):
    save(NEARLY_BOTH)
    text = terminal("--text")
    text.type("a", until="(?s)You made 2048!.*No moves left.*Enter: new game")
    while "Resume" not in text.text():  # A card ignores keys for a moment.
        text.type("m", until="")
    text.type("ssd", until="> Board size +< 5x5 > <")
    text.type("b", until="Moves 0")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_signal_saves_and_restores_the_terminal(terminal, data_folder, number, status):
    text = terminal("--text", "--for", "rp2")
    text.type("ad", until="Moves [12]")
    text.process.send_signal(number)
    assert text.finish() == status
    assert (data_folder / "2048.sav").exists()


NOT_KEYS = {
    "a stray byte": "\xe9",
    "a marked paste": "\x1b[200~was a dad\x1b[201~",
    "a paste": "It was a dark and stormy night, and the rain fell.",
    "the wheel": "\x1b[<64;9;9M\x1b[<65;9;9M\x1b[Ma!!",
    "Ctrl-S and Ctrl-Z": "\x13\x1a",
}


def test_what_is_not_a_key_is_ignored_and_vis_keys_move(terminal):
    save(MIDGAME)
    text = terminal()
    assert b"\x1b[?1000h" in text.output  # Or the wheel would arrive as arrow keys.
    for moves, (sent, key) in enumerate(zip(NOT_KEYS.values(), "hjlkh", strict=True), 8):
        text.type(sent, until="")
        text.type(key, until=f"Moves {moves}\\b")
    text.type("q", until="")
    assert text.finish() == 0
    made = handheld()
    with savedgame.attached(made):
        game = made.load_progress().game
    assert (game.moves, game.aided) == (12, False)


@pytest.mark.parametrize("hang_up", [True, False])
def test_closing_the_terminal_saves_an_rp2040s_game(terminal, hang_up):
    text = terminal("--text", "--for", "rp2")
    text.type("adadadad", until="Moves [78]")
    text.close()
    if hang_up:
        text.process.send_signal(signal.SIGHUP)
    text.process.wait(PATIENCE_S)
    made = handheld("pico")
    with savedgame.attached(made):
        assert made.load_progress().game.moves >= 7


def test_a_terminal_with_no_size_and_no_answers_gets_the_whole_game(terminal):
    text = terminal("--text", size=(0, 0), answers=False)
    assert "Moves 0" in text.text()
    waited = subprocess.check_output(
        [
            sys.executable,
            "-c",
            "import host_sim.cli, blessed.keyboard as k; print(k.TERMINAL_QUERY_TIMEOUT_SECONDS)",
        ],
        cwd=ROOT,
    )
    assert float(waited) <= 0.5


@pytest.mark.parametrize("kind", ["linux", "xterm-16color"])
def test_few_colours_get_borders(terminal, kind):
    assert terminal("--text", TERM=kind).text().count("+-------" * 4) == 5


def test_chinese_lines_up(terminal):
    text = terminal("--text", "--fresh", "--language", "zh", PYTHONIOENCODING="utf-8")
    text.type("m", until="新游戏")
    rows = [text.screen.buffer[y] for y in range(4, 8)]
    ends = {
        max(x + wcwidth(cell.data) for x, cell in row.items() if cell.data.strip()) for row in rows
    }
    assert len(ends) == 1


def test_a_bot_plays_until_its_mistake(terminal, tmp_path):
    (tmp_path / "bot.py").write_text(FAILING_BOT)
    text = terminal("--text", "--bot", str(tmp_path / "bot.py"))
    assert text.finish() == 1
    assert b"line 2: AssertionError" in text.output


def test_text_needs_a_terminal(cli):
    assert "needs a terminal" in cli("play", "--text", status=1)
