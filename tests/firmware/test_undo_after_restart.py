"""Undo after the power switch, which rebuilds the position from the earlier saves."""

import pytest

from support.player import game_state, start
from support.scenarios.screens import MIDGAME, NEARLY_LOST


@pytest.mark.parametrize("board", [None, "pico"])
@pytest.mark.parametrize("between", ["", "a", "down b", "menu down down down down right b"])
def test_the_last_move_can_be_undone_after_a_restart_and_deals_the_same(board, between):
    player = start(MIDGAME, board, score=100)
    player.tap("left")
    before = player.tiles()
    player.tap("right")
    after = player.tiles()
    player.tap(between, then_ms=200)
    for _ in range(2):
        player.wait(5000)
        player.power_cycle()
    assert player.scene().captions[2] == "key_undo"
    player.tap("b", then_ms=5000)
    assert player.tiles() == before
    assert player.saved().game.aided
    assert player.scene().captions[2] == ""
    player.tap("right")
    assert player.tiles() == after


def test_a_lost_game_can_be_undone_after_a_restart():
    player = start(NEARLY_LOST)
    player.tap("left", then_ms=900)
    player.power_cycle()
    player.wait(700)
    assert player.sees("B: undo")
    player.tap("b")
    assert player.tiles() == NEARLY_LOST


def test_a_restart_after_many_undos_still_has_one():
    player = start(MIDGAME, animation=2)
    player.tap("left")
    first = game_state(player.saved().game)
    player.tap("right")
    player.tap("left right down up " * 8, then_ms=60)
    while player.saved().game.moves > 10:
        player.tap("b", then_ms=60)
    for _ in range(2):
        player.power_cycle()
        player.tap("b")
    assert game_state(player.saved().game) == first


def test_another_games_position_is_never_undone_to():
    player = start(MIDGAME, moves=7)
    progress = player.handheld.load_progress()
    progress.game.moves += 1
    progress.save_game()
    player.switch_on()
    assert player.scene().captions[2] == ""


@pytest.mark.parametrize(("undos", "caption"), [(2, "key_undo"), (3, "")])
def test_an_rp2040_keeps_it_through_two_undos_as_the_docs_say(undos, caption):
    player = start(MIDGAME, "pico")
    player.tap("left right left right left" + " b" * undos)
    player.wait(5000)
    player.power_cycle()
    assert player.scene().captions[2] == caption
