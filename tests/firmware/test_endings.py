"""The cards for a win, a loss and a higher tile, as a player in full flow meets them."""

import re

import pytest

from support.player import shows, start
from support.scenarios.screens import MIDGAME, NEARLY_BEST, NEARLY_LOST, NEARLY_WON

TAPPING = "up right down left " * 3


@pytest.mark.parametrize("values", [NEARLY_WON, NEARLY_LOST])
@pytest.mark.parametrize("keys", [TAPPING, "up a right a down b " * 2])
@pytest.mark.parametrize("gap_ms", [110, 260, 560])
def test_a_card_stays_until_the_tapping_pauses(values, keys, gap_ms):
    player = start(values)
    player.tap("left " + keys + "up", then_ms=gap_ms)
    assert player.scene().card
    player.wait(1000)
    player.tap("up")
    assert not player.scene().card


def test_a_second_a_gets_past_a_card_that_ignored_the_first():
    player = start(NEARLY_WON)
    player.tap("left " + TAPPING + "a a", then_ms=260)
    assert not player.scene().card


def test_a_lost_board_without_its_card_is_grey_and_says_that_it_is_over():
    player = start(NEARLY_LOST)
    player.tap("left up", then_ms=900)
    image = player.image()
    assert len({image.getpixel((31 * (n % 4) + 2, 31 * (n // 4) + 8)) for n in range(16)}) == 1
    assert player.sees("over")
    player.tap("b")
    assert player.tiles() == NEARLY_LOST


def test_a_new_best_gives_each_figure_once():
    player = start(NEARLY_BEST, score=7000, moves=480)
    player.tap("left", then_ms=900)
    words = " ".join(words for _, words in player.scene().card)
    assert re.findall(r"\d+", words) == ["7004", "512", "481"]


@pytest.mark.parametrize("goal", [1024, 4096])
def test_the_win_and_the_help_follow_the_cores_winning_tile(lib, goal):
    core = lib / "board2048.py"
    source = re.sub(r"return 256 if .*", f"return {goal}", core.read_text("utf-8"))
    core.write_text(source, "utf-8")
    player = start([goal // 4, goal // 4, goal // 2] + [0] * 13)
    player.tap("left", then_ms=900)
    assert not player.scene().card
    player.tap("left", then_ms=900)
    assert player.sees(f"You made {goal}!")
    player.tap("a")
    player.choose("help")
    assert player.sees(f"Make {goal} to win.")


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        (MIDGAME, "menu b b b"),
        (MIDGAME, "menu a a"),
        (MIDGAME, "menu up a b b b"),
        (NEARLY_WON, "a a"),
        (NEARLY_WON, "b b"),
        (NEARLY_LOST, "a a"),
    ],
)
def test_one_a_or_b_too_many_on_the_way_to_the_board_aids_no_game(values, keys):
    player = start(values)
    player.tap("left", then_ms=900)
    player.tap(keys, then_ms=200)
    assert not player.scene().page + player.scene().card
    assert not player.saved().game.aided


def test_a_second_b_after_a_new_game_is_taken_back_undoes_nothing():
    player = start(MIDGAME)
    player.tap("left menu down a", then_ms=900)
    player.tap("down a b b", then_ms=200)
    assert player.saved().game.moves == 8


def test_a_b_after_a_pause_undoes():
    player = start(MIDGAME)
    player.tap("left menu b", then_ms=900)
    player.tap("b")
    assert player.tiles() == MIDGAME


def test_quick_presses_of_b_go_on_undoing_after_a_loss():
    player = start(NEARLY_LOST)
    player.tap("left", then_ms=900)
    player.pitches()
    player.tap("b b", then_ms=200)
    assert player.pitches()[-1] == 415  # The second was heard to find nothing more to undo.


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


@pytest.mark.parametrize("looks", ["up", "up left left"])
def test_b_undoes_at_once_after_the_card_was_put_aside(looks):
    player = start(NEARLY_LOST)
    player.tap("left", then_ms=1500)
    player.tap(looks + " b", then_ms=260)
    assert player.tiles() == NEARLY_LOST


def test_after_a_reset_no_score_stands_above_its_best():
    player = start(NEARLY_LOST, score=7000, best=9000)
    player.tap("left", then_ms=1500)
    player.choose("statistics", "a a down a b b")
    player.wait(900)
    assert [words for _, words in player.scene().card[1:3]] == ["Score\t7000", "Best\t7000"]
    assert shows(player.image().crop((125, 40, 160, 60)), "7000")
    assert player.saved().game.stats.best == 0


def test_the_game_asks_the_core_whether_it_is_won_or_lost(lib):
    with (lib / "board2048.py").open("a", encoding="utf-8") as file:
        file.write("Board.won = lambda board: board.score >= 4\n")
        file.write("Board.game_over = lambda board: board.score >= 12\n")
    player = start([2, 2, 4] + [0] * 13)
    player.tap("left", then_ms=1500)
    assert player.sees("You made")
    player.tap("a left", then_ms=1500)
    assert player.sees("No moves left")
