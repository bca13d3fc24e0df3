"""Celebrations, scrolling, and undo after a restart."""

import pytest

from support.player import game_state, start
from support.scenarios.screens import MIDGAME, NEARLY_LOST, NEARLY_WON


def test_the_win_card_has_its_tile_at_nearly_twice_the_size():
    player = start(NEARLY_WON)
    player.tap("left", then_ms=900)
    yellow = player.image().getpixel((40, 20))
    assert [player.image().getpixel((x, 20)) for x in range(36, 88)] == [yellow] * 52


@pytest.mark.parametrize(("size", "tile"), [(4, 2048), (4, 4096), (3, 256)])
def test_each_tile_after_the_win_is_celebrated_without_a_press(size, tile):
    player = start([tile, tile] + [0] * (size * size - 2), won=True)
    player.tap("left", then_ms=500)
    assert player.sees(f"You made {2 * tile}!")
    player.wait(2000)
    rested = player.picture()
    assert not player.sees("You made")
    player.power_cycle()
    assert player.picture() == rested


def test_a_press_ends_a_celebration_and_moves():
    player = start([2048, 2048] + [0] * 14, won=True)
    player.tap("left down", then_ms=400)
    assert player.tiles()[12] == 4096


def test_a_second_2048_is_not_celebrated():
    player = start([1024, 1024, 0, 2048] + [0] * 12, won=True)
    player.tap("left", then_ms=500)
    assert not player.sees("You made")


@pytest.mark.parametrize(("held_ms", "place"), [(300, 2), (780, 6), (4000, 14)])
def test_holding_down_scrolls_the_menu_to_its_end(held_ms, place):
    player = start(MIDGAME)
    player.tap("menu")
    player.tap("down", held_ms)
    assert player.sees(f"{place} of 14")
    player.tap("up", 4000)
    assert player.sees("1 of 14")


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
