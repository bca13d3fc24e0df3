"""What any release stored opens whole, and today's format is as docs/saves.md says."""

import ast
import functools
import struct

import pytest

from host_sim.models.flash import SIZE, TEARS, Flash
from support.journal import Stack, block, game, record
from support.paths import FIXTURES
from support.player import MODES, Player, every_entry, game_state, handheld, whole_state

FORMAT_1 = ast.literal_eval((FIXTURES / "format1.txt").read_text("utf-8"))
CHANGE_OVER_MS = 7000  # Long enough to erase the old blocks too.


def with_fixture(number, chip):
    made = handheld("pico" if chip == "rp2" else None)
    if chip == "rp2":
        made.files.contents["/2048.sav"] = (FIXTURES / f"format{number}-rp2.bin").read_bytes()
    else:
        made.flash = Flash((FIXTURES / f"format{number}-flash.bin").read_bytes())
    return made


@functools.cache
def change_over_operations(number):
    """Return the numbers, from 1, of the flash operations that change a format's fixture over."""
    player = Player(with_fixture(number, "samd"), boot_ms=CHANGE_OVER_MS)
    count = len(player.handheld.flash.operations)
    assert count > 20
    return range(1, count + 1)


@pytest.mark.parametrize("chip", ["samd", "rp2"])
def test_format_1_opens_whole_and_is_changed_over(chip):
    player = Player(with_fixture(1, chip), boot_ms=5000)
    saved = player.saved()
    assert whole_state(saved) == FORMAT_1
    assert not saved.outdated
    player.tap("left up right down", then_ms=1500)
    stats = player.saved().game.stats
    assert player.saved().game.moves > 56
    assert stats.unaided == 0


@pytest.mark.parametrize("tear", TEARS)
def test_a_cut_at_any_point_of_the_change_over_loses_nothing(tear, sample):
    for nth in sample(change_over_operations(1), 2):
        made = with_fixture(1, "samd")
        made.flash.cut_at(nth, tear)
        player = Player(made, boot_ms=CHANGE_OVER_MS)
        assert not player.on
        assert whole_state(player.saved()) == FORMAT_1
        player.power_cycle()
        assert whole_state(player.saved()) == FORMAT_1
        assert not player.saved().outdated


@pytest.mark.parametrize("nth", range(1, 5))
def test_a_cut_in_an_rp2040s_change_over_loses_nothing(nth):
    made = with_fixture(1, "rp2")
    made.files.cut_at(nth)
    player = Player(made, boot_ms=5000)
    assert not player.on
    assert whole_state(player.saved()) == FORMAT_1


def described(progress, modes):
    """Return everything in a Progress, visiting each mode."""
    found = [progress.game.mode.number, every_entry(progress)[1]]
    for mode in modes:
        progress.switch(mode)
        kept = progress.game
        replaced = kept.replaced and game_state(kept.replaced)
        found.append((game_state(kept), kept.aided, kept.beat_best, vars(kept.stats), replaced))
    return found


@pytest.mark.parametrize("chip", ["samd", "rp2"])
@pytest.mark.parametrize(("number", "changed_over"), [(2, False), (2, True), (3, False)])
def test_formats_2_and_3_open_whole(chip, number, changed_over):
    made = with_fixture(number, chip)
    if changed_over:
        Player(made, boot_ms=5000).switch_off()
        assert not made.load_progress().outdated
    progress = made.load_progress()
    found = described(progress, made.seam.load("game.modes").MODES)
    expected = ast.literal_eval((FIXTURES / "format2.txt").read_text("utf-8"))
    settings = found.pop(1)  # A maker may have added to them.
    assert settings[:6] == expected.pop(1)
    assert found == expected


def entry(flags=5, rng_state=77, score=1234, unaided=900, cells=bytes([1, 2, 3] + [0] * 13)):
    """Build a 4x4 entry from docs/saves.md, without the firmware's help."""
    scores = [number.to_bytes(3, "little") for number in (5000, unaided, score)]
    stats = struct.pack("<BHH", 9, 12, 1) + scores[0] + scores[1]
    return stats + struct.pack("<BII", flags, rng_state, 99) + scores[2] + cells


def boot(*records):
    return Stack(Flash(block(1, *records, version=2).ljust(SIZE, b"\xff"))).boot()


def test_a_game_record_is_as_documented():
    documented = record(b"G", b"\2" + entry(), 3)
    progress = boot(documented)
    kept = progress.game
    assert game_state(kept) == (2, 1, 77, 99, 1234, [2, 4, 8] + [0] * 13)
    assert kept.aided
    assert vars(kept.stats) == dict(best_tile=9, games=12, wins=1, best=5000, unaided=900)  # noqa: C408
    progress.save_game()
    assert progress.store._flash.read(0, 96, 32) == documented * 2
    assert len(documented) == 48


def test_a_record_of_version_0_is_passed_over():
    sound, unknown = (b"\2" + entry(rng_state=state) for state in (5, 6))
    assert boot(record(b"G", sound, 2), record(b"G", unknown, 0)).game.rng_state == 5


def test_a_profile_is_as_documented():
    pieces = [b"language=zh", b"theme=heat", b"", b"\3" + entry()]
    progress = boot(record(b"P", b"".join(bytes([len(piece)]) + piece for piece in pieces), 3))
    assert (progress.settings.language.value, progress.settings.theme.value) == (1, 2)
    assert progress.stats_of(MODES[3]).best == 5000


@pytest.mark.parametrize(
    "nonsense",
    [
        b"\2" + entry()[:11],
        b"\2" + entry()[:-1],
        b"\x00" + entry(),
        b"\2" + entry(flags=16),
        b"\2" + entry(rng_state=0),
        b"\2" + entry(score=2**23),
        b"\2" + entry(unaided=5004),
        b"\2" + entry(cells=bytes([18] + [0] * 15)),
        b"\2" + entry() + entry(rng_state=0)[11:],
    ],
)
def test_a_game_that_makes_no_sense_falls_back(nonsense):
    assert (
        boot(record(b"G", b"\2" + entry(rng_state=5), 2), record(b"G", nonsense, 2)).game.rng_state
        == 5
    )


@pytest.mark.parametrize(
    ("stored", "loaded"),
    [([1, 0], [1, 0, 1, 1, 0, 0]), ([0, 0, 0, 0, 2, 99, 1, 1], [0, 0, 0, 0, 2, 0])],
)
def test_settings_from_a_makers_build_cost_no_game(stored, loaded):
    pieces = [bytes(stored), b"", b"", entry(), *[b""] * 5]
    progress = boot(record(b"P", b"".join(bytes([len(piece)]) + piece for piece in pieces), 2))
    assert every_entry(progress)[1][:6] == loaded
    assert progress.game.moves == 99


def test_counts_stop_at_65535():
    stack = Stack(Flash())
    progress = stack.boot()
    progress.game.stats.games, progress.game.stats.wins = 70_000, 65_536
    progress.save_game()
    assert whole_state(stack.boot())[2][2][2:] == [65_535, 65_535]


@pytest.mark.parametrize(
    ("in_profile", "loaded"), [((0, 0, 0, 0), [80, 3, 2, 0]), ((900, 6, 5, 1),) * 2]
)
def test_in_format_1_the_larger_of_two_statistics_counts(in_profile, loaded):
    profile = bytes(8 + 2 * 13) + struct.pack("<QBHH", *in_profile) + bytes(5 * 13)
    assert whole_state(boot(record(b"P", profile), record(b"G", game())))[2][2] == list(loaded)


@pytest.mark.parametrize("size", [0, 8, 9, 248, 249, 254, 255, 256, 502, 503, 506, 2000])
def test_a_record_of_any_length_is_found_again(size):
    records = handheld().power_on().load("store2048.records")
    payload = bytes(range(7)).ljust(size, b"\xa7")[:size]
    parts = records.encode_record(b"P", payload[:5], b"", payload[5:])
    assert list(records.find_records(b"".join(parts) * 2, b"P")) == [(3, payload)] * 2
    assert {len(part) for part in parts} <= set(range(16, 257, 16))


@pytest.mark.parametrize("tear", ["before", "scatter"])
def test_a_cut_in_the_change_over_from_format_2_loses_nothing(tear, sample):
    expected = every_entry(with_fixture(2, "samd").load_progress())
    for nth in sample(change_over_operations(2), 4):
        made = with_fixture(2, "samd")
        made.flash.cut_at(nth, tear)
        assert every_entry(Player(made, boot_ms=CHANGE_OVER_MS).saved()) == expected
