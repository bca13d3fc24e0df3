"""`arcade2048 flash` loses nothing, wherever it is stopped."""

import json
import zipfile

import pytest

from host_sim.tools import build
from host_sim.wiring import boardfile
from support.fake_board import FakeBoard, littlefs, plug_in

GAME = build.Firmware.compile("samd")
# A few files make each install quick.
SMALL = {
    path: GAME.files()[path]
    for path in ("lib/_pack.mpy", "lib/dpad.mpy", "main.py", "pack2048.hdr")
}
THEIRS = {
    "board.json": b'{"PIN_VIBRATION": 14}',
    "data/deep/log.bin": bytes(range(256)) * 20,
    "empty": b"",
    "lib/sensor.py": b"# mine\n" * 100,
    "caf\xe9 \xff\n'\"\\.txt": b"a name that is not UTF-8",
    "notes.txt": b"the last word",
}


@pytest.fixture(autouse=True)
def small_game(monkeypatch):
    monkeypatch.setattr(build.Firmware, "files", lambda game: dict(SMALL))
    monkeypatch.setattr(build.Firmware, "image", bytes(600))


@pytest.fixture
def board(monkeypatch):
    board = plug_in(monkeypatch, FakeBoard())
    board.put({"bare": None, "notes.txt": b"a first draft", "deleted": b"x"} | THEIRS)
    board.fs.remove("deleted")
    return board


def cut(cli, board, after_writes, *arguments):
    board.flash.writes_until_cut = after_writes
    assert "Check the cable" in cli("flash", *arguments, status=1)


def stop_at(board, words, nth=1):
    """Press Ctrl-C as the board is sent these words for the nth time."""
    left = [nth]

    def notice(code):
        left[0] -= words in code and "def " not in code
        if not left[0]:
            board.on_call = lambda code: None
            raise KeyboardInterrupt

    board.on_call = notice


def stop_and_wipe(cli, board):
    stop_at(board, "fs_close")
    cli("flash", status=130)
    board.fs.format()
    board.mount()


def rewind(board, image):
    board.flash.buffer[:] = image
    board.flash.writes = 0
    board.mount()


def test_a_cut_at_any_write_loses_nothing(cli, board, sample, pytestconfig):
    image, harms = bytes(board.flash.buffer), set()
    rewind(board, image)
    cli("flash")
    for write in sample(range(board.flash.writes), 8):
        rewind(board, image)
        cut(cli, board, write)
        harms.add(bool(board.fs.listdir("/")))
        harms.add("Restored" in cli("flash") and "restored")
        assert board.files() == SMALL | THEIRS, write
        assert board.fs.listdir("bare") == []
    if pytestconfig.getoption("--whole-sweeps"):  # A sample may miss the cuts that do harm.
        assert harms == {True, False, "restored"}


def test_a_restore_survives_a_second_cut(cli, board, sample):
    image = bytes(board.flash.buffer)
    for write in sample(range(0, 64, 3), 4):
        rewind(board, image)
        stop_and_wipe(cli, board)
        board.flash.writes = write  # It seeds how far the cut write gets.
        cut(cli, board, write)
        cli("flash")
        assert board.files() == SMALL | THEIRS, write


@pytest.mark.parametrize("restored_once", [False, True])
def test_a_garbled_file_is_restored(cli, board, data_folder, restored_once):
    if restored_once:
        stop_and_wipe(cli, board)
    stop_at(board, "pack2048.hdr")
    cli("flash", status=130)
    board.flash.buffer[:] = board.flash.buffer.replace(b"# mine\n", b"\xff" * 7)
    board.put({"lib/_pack.mpy": b"\xff" * 1800})  # The same cut can blank the loader.
    assert "lost lib/sensor.py" in cli("doctor", status=1)
    assert "lost: lib/sensor.py." in cli("flash")
    assert (data_folder / "backups" / "sensor.py.damaged").read_bytes() == b"\xff" * 700
    assert board.files() == SMALL | THEIRS


@pytest.mark.parametrize("commits", range(1, 6))
def test_a_folder_that_went_back_in_time_is_put_right(cli, monkeypatch, commits):
    board, states = plug_in(monkeypatch, FakeBoard()), []
    board.fs.open("notes", "wb").close()
    for step in ({}, {"notes": b"1"}, {"gone": b"x"}, {"notes": b"2"}, {"notes": b"3"}):
        board.put(step)
        states.append(bytes(board.flash.buffer))
    board.fs.remove("gone")
    stop_at(board, "fs_create")
    cli("flash", status=130)
    rewind(board, states[commits - 1])
    cli("flash")
    assert board.files() == SMALL | {"notes": b"3"}


def test_an_old_file_that_turns_up_after_a_format_is_not_taken_for_a_change(cli, board):
    image = bytes(board.flash.buffer)
    stop_and_wipe(cli, board)
    stop_at(board, "fs_create")
    cli("flash", status=130)
    rewind(board, image)
    board.fs.rename("notes.txt", "board.json")
    assert "Leaving" not in cli("flash")
    assert board.files() == SMALL | THEIRS


def test_what_the_owner_did_since_is_respected(cli, board, data_folder):
    stop_at(board, "fs_close")
    cli("flash", status=130)
    since = {"notes.txt": b"the LAST word", "lib/sensor.py": b"", "new": b"new"}
    board.put(since)
    board.fs.rename("data/deep/log.bin", "log.bin")
    board.fs.remove("data", recursive=True)
    board.put({"data": b"now a file"})
    assert "Leaving notes.txt" in cli("flash")
    expected = SMALL | THEIRS | since | {"data": b"now a file"}
    expected["log.bin"] = expected.pop("data/deep/log.bin")
    assert board.files() == expected
    assert (data_folder / "backups" / "notes.txt").read_bytes() == THEIRS["notes.txt"]


def test_files_go_back_to_the_same_board_only_and_only_once(cli, board, monkeypatch):
    stop_and_wipe(cli, board)
    other = plug_in(monkeypatch, FakeBoard())
    other.unique_id = b"second"
    cli("flash")
    assert other.files() == SMALL
    plug_in(monkeypatch, board)
    cli("flash")
    assert board.files() == SMALL | THEIRS
    board.fs.format()
    cli("flash")
    assert board.files() == SMALL


def test_the_backup_comes_before_the_first_write(cli, board, data_folder):
    cut(cli, board, 0)
    (path,) = (data_folder / "backups").iterdir()
    with zipfile.ZipFile(path) as archive:
        kept = {name: archive.read(name) for name in archive.namelist()}
    assert kept["caf%E9 %FF%0A'%22%5C.txt"] == b"a name that is not UTF-8"
    assert "bare/" in kept
    assert {*kept.values()} == {*THEIRS.values()}


def test_nothing_is_written_without_a_backup(cli, board, data_folder):
    image = bytes(board.flash.buffer)
    data_folder.write_text("not a folder")
    assert str(data_folder) in cli("flash", status=1)
    assert board.flash.buffer == image


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1, "files": {"a": 1}}'])
def test_a_record_that_cannot_be_read_is_kept_and_named(cli, board, data_folder, text):
    stop_and_wipe(cli, board)
    (record,) = (data_folder / "unfinished").iterdir()
    record.write_text(text)
    assert str(record) in cli("flash", status=1)
    assert str(record) in cli("doctor", status=1)
    assert record.read_text("utf-8") == text
    assert not board.files()


def test_ctrl_c_at_any_step_never_takes_the_pin_map(cli, monkeypatch, tmp_path, sample):
    board = plug_in(monkeypatch, FakeBoard())
    board.handheld.table = None
    pins, partial = board.handheld.wiring, tmp_path / "partial.json"
    partial.write_text(json.dumps({"DISPLAY_CFG2": 8}))
    board.put({"board.json": boardfile.plain(pins), "main.py": b"mine"})
    image, calls = bytes(board.flash.buffer), []
    board.on_call = calls.append
    cli("flash", "--board", partial)
    finished = board.files()
    changes = [n for n, code in enumerate(calls) if "fs_change(*" in code or "fs_close(*" in code]
    for nth in sample(changes + [n + 1 for n in changes], 6):
        rewind(board, image)
        stop_at(board, "", sum("def " not in code for code in calls[: nth + 1]))
        assert "Run the same command again" in cli("flash", "--board", partial, status=130)
        assert boardfile.read_plain(board.files()["board.json"])[4] == pins[4]
        assert "Formatting" not in cli("flash", "--board", partial)
        assert board.files() == finished
    assert boardfile.read_plain(finished["board.json"])[41] == 8


def test_a_partial_file_is_added_to_the_pin_map_that_a_cut_took(cli, board):
    board.handheld.table = None
    board.put({"board.json": boardfile.plain(boardfile.load("feather").table)})
    stop_and_wipe(cli, board)
    cli("flash", "--board", "ili9341")
    expected = boardfile.load("feather").table | boardfile.load("ili9341").table
    assert boardfile.read_plain(board.files()["board.json"]) == expected


def test_an_rp2040_gets_back_its_saves_and_its_overwritten_table(cli, monkeypatch):
    board = plug_in(monkeypatch, FakeBoard("pico"))
    board.handheld.table = board.handheld.wiring
    board.put({"2048.sav": b"saved", "2048.bak": b"before", "board.json": b"{}"})
    stop_at(board, "fs_create")
    cli("flash", status=130)
    board.handheld.table = None
    board.fs.remove("2048.bak")
    board.put({"2048.sav": b"later"})
    cli("flash")
    pins = {"board.json": boardfile.plain(board.handheld.wiring)}
    assert board.files() == SMALL | pins | {"2048.sav": b"later", "2048.bak": b"before"}


def test_damage_with_no_record_is_mended_and_named(cli, board, data_folder):
    buffer, fs = board.flash.buffer, littlefs(flash=board.flash)
    blocks = range(0, len(buffer), 2048)
    for start in blocks:  # The pointers that lead back through log.bin.
        if (
            THEIRS["data/deep/log.bin"][:256] in buffer[start : start + 600]
            and buffer[start + 1] == 0
        ):
            buffer[start : start + 8] = b"\xff" * 8
    assert fs.listdir("data/deep") == ["log.bin"]
    image = bytes(buffer)
    assert "cannot read data/deep/log.bin" in cli("doctor", status=1)
    assert "Damaged beyond reading: data/deep/log.bin." in cli("flash")
    assert board.files().keys() == {*SMALL, *THEIRS} - {"data/deep/log.bin"}
    assert (data_folder / "backups" / "filesystem.bin").read_bytes() == image
