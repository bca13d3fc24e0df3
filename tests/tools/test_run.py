"""`arcade2048 run`, over a pseudo-terminal, against a real build on the unix port."""

import os
import select
import signal
import subprocess
from pathlib import Path

import pytest

from support.unix_board import SCENARIO

NOISY = """import hardware, time
handheld = hardware.build()
handheld.lcd.fill(0xF800)
handheld.buzzer.tone(440)
handheld.buzzer.rumble(60_000)
"""


@pytest.fixture
def run(cli, micropython, unix_board):
    """Writes a folder's files and runs it. Returns what was printed, and how the board was left."""
    pty, tty = pytest.importorskip("pty"), pytest.importorskip("tty")
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    boards = []

    def run(files, status=0, tree=None, path="pong"):
        unix_board.copy(tree).run("import dpad")
        setup = "from support.scenarios.prompt import prepare, script"
        folder = unix_board.load(
            "from support.scenarios import prompt\nprompt.serve()", setup=setup
        )
        before = unix_board.paths()
        boards.append(
            micropython.start(SCENARIO, folder, stdin=ours, stdout=ours, stderr=subprocess.PIPE)
        )
        Path("pong").mkdir()
        for name, text in files.items():
            Path("pong", name).write_text(text, "utf-8")
        printed = cli("run", path, "--port", os.ttyname(theirs), status=status)
        assert select.select([boards[-1].stderr], [], [], 10)[0], "The game was not started."
        assert unix_board.paths() == before
        return printed, boards[-1].stderr.readline().decode().strip()

    yield run
    for board in boards:
        board.kill()
        board.communicate()
    os.close(ours)
    os.close(theirs)


def test_a_folder_runs_with_its_modules_and_data_and_its_picture_stays(run):
    main = NOISY + "import ball, sys\nprint(ball.SIZE, open('level.txt').read(), *sys.argv)"
    printed, left = run({"main.py": "\ufeff" + main, "ball.py": "SIZE = 3", "level.txt": "关卡"})
    assert printed == "3 关卡 pong\n"
    assert left == "soft True False"


def test_text_is_read_by_the_character_and_keeps_its_line_ends(run):
    main = "file = open('level.txt')\nprint(ord(file.read(1)), list(file.read().encode()))"
    assert run({"main.py": main, "level.txt": "é\r\n"})[0] == "233 [13, 10]\n"


def test_a_file_runs_beside_its_neighbours(run):
    files = {"it's.py": "import ball\nprint(ball.__file__)", "ball.py": ""}
    assert run(files, path="pong/it's.py") == ("/programs/ball.py\n", "soft False False")


def test_an_error_is_shown_as_play_shows_it_and_leaves_the_board_quiet(run, cli):
    files = {"main.py": NOISY + "import ball\nball.fail()", "ball.py": "def fail():\n  [][1]"}
    printed, left = run(files, status=1)
    assert printed == cli("play", "pong", "--screenshot", "a.png", status=1)
    assert "line 2, in fail\n    [][1]\nIndexError" in printed
    assert left == "hard None False"


@pytest.mark.parametrize(
    "loop", ["time.sleep_ms(5)", "open('main.py').close()"], ids=["waiting", "reading"]
)
def test_output_comes_at_once_and_one_ctrl_c_stops_it(run, monkeypatch, loop):
    def press_ctrl_c(*words, **options):
        if "running" in words[0]:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("host_sim.tools.board.run.print", press_ctrl_c, raising=False)
    _, left = run({"main.py": NOISY + f"print('running')\nwhile True: {loop}"}, status=130)
    assert left == "hard None False"


@pytest.mark.parametrize(
    "change", ["open('best', 'w')", "os.remove('best')", "os.rename('best', 'b')", "os.mkdir('b')"]
)
def test_it_cannot_change_the_laptops_folder(run, change):
    main = f"import os, savedata\nsavedata.allow_file_writes()\n{change}"
    printed, _ = run({"main.py": main, "best": "12"}, status=1)
    assert "read-only" in printed
    assert sorted(os.listdir("pong")) == ["best", "main.py"]
    assert Path("pong", "best").read_text("utf-8") == "12"


@pytest.mark.parametrize("has_a_copy", [True, False])
def test_a_board_that_cannot_run_programs_is_sent_to_flash(run, unix_board, has_a_copy):
    tree = unix_board.game().to_copy().files_to_copy() if has_a_copy else {"notes.txt": b""}
    printed, _ = run({"main.py": "print(1)"}, status=1, tree=tree)
    assert "cannot run programs" in printed
    assert "arcade2048 flash --port" in printed


def test_a_mistake_is_found_before_any_board_is_looked_for(cli):
    Path("a.py").write_text("x = 1\nx = = 2", "utf-8")
    assert "line 2" in cli("run", "a.py", status=1)
    assert "no file b.py" in cli("run", "b.py", status=1)
