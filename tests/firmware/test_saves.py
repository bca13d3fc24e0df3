"""What is saved, and what happens when the flash holds something else."""

from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from host_sim.models.flash import BLOCK, SIZE, Flash
from support.journal import Stack, block, game, record, romfs
from support.player import Player, handheld, start, whole_state
from support.scenarios.saved import preset
from support.scenarios.screens import MIDGAME, ladder


def boot(image):
    return Stack(Flash(image.ljust(SIZE, b"\xff"))).boot()


def on_flash(image):
    made = handheld()
    made.flash = Flash(image.ljust(SIZE, b"\xff"))
    return Player(made)


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_the_largest_games_survive_the_power_switch(size):
    score = 15 << size * size + 1
    player = start(ladder(size), score=score, won=True)
    player.tap("left")
    player.power_cycle()
    saved = player.saved().game
    assert (saved.board.score, saved.moves, saved.phase) == (score, 8, 3)
    assert saved.board.values()[-1] == 2 << size * size


def test_a_move_is_saved_after_its_first_frame_and_touches_no_file():
    player = start(MIDGAME)
    flash, panel = player.handheld.flash, player.handheld.panel
    flash.operations.clear()
    panel.windows.clear()
    player.tap("left")
    assert [kind for _, kind, _ in flash.operations] == ["write"] * 3
    assert panel.windows[0][0] + 16_000 < flash.operations[0][0]
    assert player.handheld.files.commits == 0


def test_blocks_are_erased_ahead_one_at_a_time_after_three_idle_seconds():
    player = start(MIDGAME)
    flash = player.handheld.flash
    flash.operations.clear()
    player.tap("left up right down", then_ms=2500)
    assert all(kind == "write" for _, kind, _ in flash.operations)
    player.wait(20_000)
    erases = [at for at, kind, _ in flash.operations if kind == "erase"]
    assert len(erases) == 6
    assert min(later - earlier for earlier, later in pairwise(erases)) > 400_000


@pytest.mark.parametrize(
    "nonsense",
    [
        b"",
        game()[:-1],
        game(mode=8),
        game(mode=0),
        game(stage=4),
        game(rng_state=0),
        game(rng_state=2**30),
        game(score=84),
        game(best=2**31),
        game(tile=18),
        game(wins=3),
        game(cells=bytes(16)),
        game(cells=bytes([18] + [0] * 15)),
        game(cells=bytes([17, 17] + [0] * 14)),
    ],
)
def test_a_record_that_makes_no_sense_falls_back(nonsense):
    progress = boot(block(1, record(b"G", game(moves=77)), record(b"G", nonsense)))
    assert progress.game.moves == 77
    assert progress.store.ok


def test_settings_that_make_no_sense_fall_back():
    profiles = [record(b"P", bytes([volume, 0, 0, 0, 0, 1]) + bytes(106)) for volume in (1, 4)]
    assert whole_state(boot(block(1, *profiles)))[1][:6] == bytes([1, 0, 0, 0, 0, 1])


def test_any_one_damaged_byte_costs_at_most_its_own_record():
    image = block(1, record(b"G", game(moves=1)))
    image += block(2, *[record(b"G", game(moves=moves)) for moves in (2, 3)])
    stack = Stack(Flash(image.ljust(SIZE, b"\xff")))
    for offset in range(32 + 2 * 48):
        stack.flash.data[BLOCK + offset] ^= 0x40
        assert stack.boot().game.moves == (2 if offset >= 80 else 3)
        stack.flash.data[BLOCK + offset] ^= 0x40


@pytest.mark.parametrize(
    "image",
    [
        block(1, record(b"G", game())) + block(2, record(b"G", b"?", 4), version=4),
        block(1, record(b"G", game()), record(b"G", b"?", 4)),
        block(1, record(b"G", game()), record(b"X", b"?", 4)),
    ],
    ids=["block", "record", "kind"],
)
def test_saves_from_a_newer_version_are_left_alone_and_it_shows(image):
    player = on_flash(image)
    player.tap("right down", then_ms=5000)
    assert player.sees("saving")
    assert not player.handheld.flash.operations


def test_rp2_keeps_a_newer_file_and_falls_back_from_a_damaged_one():
    made = handheld("pico")
    made.files.contents |= {
        "/2048.sav": record(b"G", game())[:-1],
        "/2048.bak": record(b"G", game(moves=5)),
    }
    player = Player(made)
    assert player.tiles()[:3] == [2, 4, 8]
    assert player.saved().game.moves == 5
    made.files.contents["/2048.sav"] = record(b"G", b"?", 4)
    player.power_cycle()
    player.tap("right", then_ms=5000)
    assert player.sees("saving")
    assert made.files.commits == 0


@pytest.mark.parametrize("size", [100, BLOCK, BLOCK + 1, 5 * BLOCK])
def test_a_romfs_image_is_never_touched(size):
    stack = Stack(Flash(romfs(size).ljust(SIZE, b"\0")))
    progress = stack.boot()
    for progress.game.moves in range(1500):
        progress.save_game()
    assert min(offset for *_, offset in stack.flash.operations) == -(-size // BLOCK) * BLOCK
    assert stack.boot().game.moves == 1499


@pytest.mark.parametrize("trouble", ["1.27", "no partition", "no room", "dead", "hung", "full"])
def test_where_saving_is_impossible_the_game_plays_on_and_says_so(trouble):
    made = handheld("pico" if trouble == "full" else None)
    made.files.full = True
    if trouble == "1.27":
        made.minor_version = 27
    elif trouble == "no partition":
        made.flash = None
    elif trouble == "no room":
        made.flash = Flash(romfs(5 * BLOCK + 1).ljust(SIZE, b"\xff"))
    elif made.flash:
        made.flash.dead_blocks, made.flash.hung = set(range(8)), trouble == "hung"
    player = Player(made, boot_ms=4000)
    player.tap("left down right up")
    assert player.sees("Not")
    assert player.sees("saving")
    assert sum(player.tiles()) >= 6
    assert not made.errors


def test_one_bad_block_is_stepped_around():
    made = preset(handheld(), MIDGAME)
    made.flash.dead_blocks = {0, 1}
    player = Player(made)
    player.tap("left up")
    assert player.saved().game.moves == 9
    assert not player.sees("saving")


@pytest.mark.parametrize(
    "place",
    [
        (-1, 0, 16),
        (8, 0, 16),
        (0, -16, 16),
        (7, BLOCK, 16),
        (7, BLOCK - 16, 32),
        (0, 8, 16),
        (0, 0, 15),
    ],
)
def test_the_driver_refuses_addresses_outside_its_range(place):
    made = handheld()
    driver = made.power_on().load("hardware.flash").Flash(lambda: None, lambda: None)
    number, offset, size = place
    with pytest.raises(ValueError, match="address"):
        driver.write(number, offset, bytes(size))
    for number in (-1, 8):
        with pytest.raises(ValueError, match="address"):
            driver.erase(number)
    assert not made.flash.operations


def test_the_driver_writes_a_quad_word_once_and_restores_the_controller():
    made = handheld()
    driver = made.power_on().load("hardware.flash").Flash(lambda: None, lambda: None)
    control = made.flash.control
    assert [driver.write(0, 0, bytes(16)) for _ in range(2)] == [True, False]
    assert made.flash.control == control
    assert not made.flash.irq_masked


kinds = st.sampled_from([b"G", b"P", b"H", b"\xa7"])
payloads = st.binary(max_size=60) | st.binary(min_size=112, max_size=112) | st.just(game())
pieces = st.binary(max_size=200) | st.builds(record, kinds, payloads, st.integers(0, 2))
contents = st.lists(pieces, max_size=5)
blocks = st.one_of(
    st.builds(lambda number, parts: block(number, *parts), st.integers(0, 2**40), contents),
    st.binary(min_size=1, max_size=40).map(lambda pattern: (pattern * BLOCK)[:BLOCK]),
)


@given(st.lists(blocks, min_size=8, max_size=8))
def test_whatever_the_flash_holds_the_game_starts_and_saves(parts):
    stack = Stack(Flash(b"".join(parts)))
    progress = stack.boot()
    progress.game.moves = 4242
    progress.save_profile()
    progress.save_game()
    assert progress.store.ok
    assert whole_state(stack.boot()) == whole_state(progress)


def test_an_rp2040_keeps_its_old_file_if_the_new_one_does_not_read_back():
    player = start(MIDGAME, "pico")
    contents, before = player.handheld.files.contents, whole_state(player.saved())

    def spoil():
        contents["/2048.new"] = contents["/2048.new"][:-1]

    player.handheld.files.on_change = spoil
    player.tap("left", then_ms=5000)
    player.tap("up")
    assert player.sees("saving")
    assert whole_state(player.saved()) == before
