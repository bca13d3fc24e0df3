"""A cut at any instant loses at most the step in progress."""

import contextlib
import random

import pytest

from host_sim.models import PowerOff
from host_sim.models.flash import BLOCK, TEARS, Flash
from support.journal import Stack
from support.player import every_entry, start, whole_state
from support.scenarios.screens import MIDGAME

HEADERS_BYTES = 32


def act(progress, modes, rng, idle):
    """Do one thing that a player might. Returns what saves it."""
    game, roll = progress.game, rng.random()
    if roll < 0.003 or game.board.game_over():
        return progress.new_game
    if roll < 0.009:
        return lambda: progress.switch(rng.choice(modes))
    if roll < 0.01 or (game.replaced and roll > 0.7):
        return progress.take_back
    if roll < 0.02:
        progress.settings.volume.value = rng.randrange(4)
        return progress.save_profile
    if roll < 0.02 + idle:
        return lambda: progress.store.maintain(3000)
    if not (roll > 0.95 and game.undo()):
        while not game.slide(rng.randrange(4)):
            pass
        game.finish_move()
    return progress.save_game


class Probed(Flash):
    """Before each operation that it is to try, tears that in a `copy`, and calls `probe`."""

    def _apply(self, kind, offset, new):
        # Erases and blocks' headers are few, and the likeliest to go wrong, so all are tried.
        if offset % BLOCK < HEADERS_BYTES or len(self.operations) % 100 in self.tried:
            self._try(kind, offset, new)
        super()._apply(kind, offset, new)

    def _try(self, kind, offset, new):
        copy = self.copy
        copy.data[:] = self.data
        copy._spent, copy._half_erased = set(), set()
        copy.operations.clear()
        copy.cut_at(1, self.tear)
        with contextlib.suppress(PowerOff):
            copy._apply(kind, offset, new)
        self.probe()


@pytest.mark.parametrize("tear", TEARS)
@pytest.mark.parametrize(("blocks", "idle"), [(8, 0.002), (3, 0)])
def test_a_cut_at_every_operation_of_two_laps(blocks, tear, idle, sample):
    flash = Probed(b"\xff" * blocks * BLOCK)
    survivor = Stack(Flash(flash.data))
    flash.copy, flash.tear, flash.probe = survivor.flash, tear, lambda: None
    flash.tried = sample(range(100), 1)  # Which of each hundred operations.
    stack = Stack(flash)
    progress, rng, found = stack.boot(), random.Random(1), []

    def probe():
        recovered = survivor.boot()
        found.append(every_entry(recovered))
        recovered.game.moves += 1  # It must be able to go on saving, too.
        recovered.save_game()
        assert every_entry(survivor.boot()) == every_entry(recovered)

    progress.save_game()
    flash.probe = probe
    erases = probes = 0
    while erases <= 2 * blocks + 1:
        before, done = every_entry(progress), len(flash.operations)
        act(progress, stack.modes, rng, idle)()
        assert all(state in (before, every_entry(progress)) for state in found)
        probes += len(found)
        found.clear()
        erases += sum(kind == "erase" for _, kind, _ in flash.operations[done:])
    assert progress.store.ok
    assert probes > erases


@pytest.mark.parametrize("blocks", [3, 8])
@pytest.mark.parametrize("most_operations", [4, 40])
def test_cut_after_cut_including_in_recovery(blocks, most_operations, sample):
    stack, rng = Stack(Flash(b"\xff" * blocks * BLOCK)), random.Random(2)
    progress = stack.boot()
    progress.save_game()
    for _ in sample(range(700), 200):
        stack.flash.cut_at(rng.randint(1, most_operations), rng.choice(TEARS))
        with pytest.raises(PowerOff):
            while True:
                before = every_entry(progress)
                act(progress, stack.modes, rng, 0.05)()
                assert progress.store.ok
        intended, progress = every_entry(progress), stack.boot()
        assert every_entry(progress) in (before, intended)


@pytest.mark.parametrize("idle", [0, 0.02])
def test_wear_allows_five_million_moves(idle):
    stack = Stack(Flash())
    progress, rng = stack.boot(), random.Random(3)
    progress.save_profile()
    for _ in range(8000):
        progress.save_game()
        if rng.random() < idle:
            progress.store.maintain(3000)
    erased = [offset for _, kind, offset in stack.flash.operations if kind == "erase"]
    assert 8000 / max(map(erased.count, set(erased))) * 10_000 > 10_000_000


@pytest.mark.parametrize("tear", TEARS)
@pytest.mark.parametrize("nth", [1, 2, 3])
def test_a_cut_in_a_move_of_the_real_game(tear, nth):
    player = start(MIDGAME)
    player.tap("left")
    before = player.tiles()
    player.handheld.flash.cut_at(nth, tear)
    player.tap("down")
    assert not player.on
    player.power_cycle()
    assert (player.tiles() == before) is ((tear, nth) != ("weak", 3))
    player.tap("right")
    tiles = player.tiles()
    player.power_cycle()
    assert player.tiles() == tiles


@pytest.mark.parametrize("nth", range(1, 5))
def test_a_cut_at_every_step_of_an_rp2_save(nth):
    player = start(MIDGAME, "pico", theme=1)
    before = whole_state(player.saved())
    player.handheld.files.cut_at(nth)
    player.tap("left", then_ms=5000)
    assert not player.on
    assert whole_state(player.saved()) == before
    player.power_cycle()
    player.tap("left", then_ms=5000)
    assert player.saved().game.moves == 8


@pytest.mark.parametrize(
    ("keys", "gap_ms"),
    [("", 5000), ("right", 2400), ("b b b b b b b b b b", 400), ("menu" + " up" * 10, 400)],
)
def test_rp2_loses_at_most_five_seconds_whatever_the_player_does(keys, gap_ms):
    player = start(MIDGAME, "pico", undo=0)
    commits, began_us = player.handheld.files.commits, player.handheld.clock.now_us
    player.tap("left", then_ms=400)
    assert player.handheld.files.commits == commits
    player.tap(keys, then_ms=gap_ms)
    player.wait(max(0, 5000 - (player.handheld.clock.now_us - began_us) // 1000))
    assert player.saved().game.moves >= 8


@pytest.mark.parametrize("blocks", [3, 8])
def test_a_profile_that_was_saved_long_ago_outlives_every_lap(blocks):
    stack = Stack(Flash(b"\xff" * blocks * BLOCK))
    progress = stack.boot()
    progress.game.moves = 77
    progress.switch(stack.modes[5])
    for _ in range(3):
        for _ in range(130 * blocks):
            progress.save_game()
        progress = stack.boot()
    progress.switch(stack.modes[2])
    assert progress.game.moves == 77


@pytest.mark.parametrize("tear", ["before", "scatter", "weak"])
def test_a_reset_of_the_statistics_is_all_or_nothing(tear):
    outcomes = set()
    for nth in range(1, 40):
        stack = Stack(Flash())
        progress, modes = stack.boot(), stack.modes[:3]
        for mode in modes:
            progress.switch(mode)
            progress.game.moves, progress.game.stats.games = 5, 3
            progress.save_game()
        stack.flash.cut_at(nth, tear)
        with contextlib.suppress(PowerOff):
            progress.reset_stats()
        progress = stack.boot()
        assert (progress.game.mode, progress.game.moves) == (modes[2], 5)
        outcomes.add(tuple(progress.stats_of(mode).games for mode in modes))
    assert outcomes == {(3, 3, 3), (0, 0, 0)}
