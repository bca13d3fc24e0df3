"""`savedata`: a program's values, beside the game's saves."""

import functools

import pytest
from hypothesis import given, settings, strategies as st

from host_sim.models import PowerOff
from host_sim.models.flash import TEARS, Flash
from host_sim.shims import json as board_json
from support.paths import FIXTURES, SCENARIOS
from support.player import Player, every_entry, handheld
from support.scenarios import saved
from support.scenarios.screens import MIDGAME

BOARDS = [None, "pico"]


def played(board=None):
    made = saved.preset(handheld(board), [8] + [0] * 24, score=555, theme=2)
    return saved.preset(made, MIDGAME, score=444)


def run(made, source, name="mine"):
    """Run some lines as a program of this name would, and return the names that they set."""
    names = {}
    seam = made.power_on()
    seam.modules["sys"].argv.append(name)
    with seam:
        names["savedata"] = __import__("savedata")
        names["savedata"].json = board_json
        exec(source, names)
    return names


def entries(made):
    return every_entry(saved.read(made.flash, made.files, made.chip))


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("value", [120, "a=b\n'中'", [1.5, None, {"on": True}]])
def test_a_value_outlives_the_switch_and_costs_the_game_nothing(board, value):
    made = played(board)
    before = entries(made)
    run(made, f"savedata.save('best', {value!r}); savedata.save('other', 1)")
    assert run(made, "found = savedata.load('best', 0)")["found"] == value
    assert entries(made) == before


def test_each_program_has_its_own_until_it_is_forgotten():
    made, names = played(), ["a", "a=1", "a=2", "ab", ""]
    for name in names:
        run(made, f"savedata.save('best', {name!r})", name)
    run(made, "savedata.forget('ab')")
    Player(made).choose("theme", "right")
    found = [run(made, "found = savedata.load('best', 0)", name)["found"] for name in names]
    assert found == ["a", "a=1", "a=2", 0, ""]


@pytest.mark.parametrize("board", BOARDS)
def test_it_survives_the_games_first_start_and_its_housekeeping(board):
    made = handheld(board)
    run(made, "savedata.save('best', 120)")
    player = Player(made, 700)
    player.tap("left down")
    player.choose("statistics", "a a down a b b")
    player.choose("size", "right b")
    player.wait(9000)
    player.switch_off()
    progress = made.load_progress()
    for _ in range(3000 if board is None else 0):  # Two laps of the journal.
        progress.save_game()
    assert run(made, "found = savedata.load('best', 0)")["found"] == 120


def test_laps_of_the_journal_by_a_program_cost_no_game():
    made = played()
    before = entries(made)
    run(made, "for best in range(600): savedata.save('best', best)")
    assert sum(kind == "erase" for _, kind, _ in made.flash.operations) > 12
    assert entries(made) == before


def test_an_unchanged_value_is_not_written_again():
    made = played()
    run(made, "savedata.save('best', 1)")
    made.flash.operations.clear()
    run(made, "savedata.save('best', 1)")
    assert made.flash.operations == []


@pytest.mark.parametrize(
    ("call", "words"),
    [("save('a', 'x' * 240)", "240 bytes"), ("save(1, 1)", "a key is a string")],
)
def test_what_it_cannot_keep_is_refused_and_changes_nothing(call, words):
    made = played()
    run(made, "savedata.save('a', 1)")
    with pytest.raises(ValueError, match=words):
        run(made, f"savedata.{call}")
    assert run(made, "found = savedata.load('a')")["found"] == 1


def test_all_programs_together_have_a_limit():
    made, fill = played(), "savedata.save('a', 'x' * 220)"
    for name in "abcd":
        run(made, fill, name)
    with pytest.raises(ValueError, match="all programs together"):
        run(made, fill, "e")


def test_saves_in_an_older_format_are_left_for_the_game_to_update():
    made = handheld()
    made.flash = Flash(image := (FIXTURES / "format2-flash.bin").read_bytes())
    with pytest.raises(OSError, match="start 2048 once"):
        run(made, "savedata.save('a', 1)")
    assert made.flash.data == image


def test_it_says_when_nothing_can_be_saved():
    made = handheld()
    made.flash = None
    with pytest.raises(OSError, match="saving is off"):
        run(made, "savedata.save('a', 1)")


def after_a_cut(made, cut):
    """Return the value that is found after a save that `cut` may spoil."""
    before = entries(made)
    cut()
    with pytest.raises(PowerOff):
        run(made, "savedata.save('best', 'new')")
    assert entries(made) == before
    return run(made, "found = savedata.load('best')")["found"]


@pytest.fixture(scope="module")
def nearly_full():
    """A journal in which the next save must erase a block, and that save's count of operations."""
    made = played()
    while True:
        image, first = bytes(made.flash.data), len(made.flash.operations)
        run(made, f"savedata.save('best', {first})")
        kinds = [kind for _, kind, _ in made.flash.operations]
        if kinds[first] == "erase" and kinds.count("erase") > 8:
            return image, len(kinds) - first


@pytest.mark.parametrize("tear", TEARS)
def test_a_torn_save_leaves_the_old_value_or_the_new_and_every_game(nearly_full, sample, tear):
    image, operations = nearly_full
    for nth in sample(range(1, operations + 1), 4):
        made = handheld()
        made.flash = Flash(image)
        old = run(made, "found = savedata.load('best')")["found"]
        assert after_a_cut(made, functools.partial(made.flash.cut_at, nth, tear)) in (old, "new")
        run(made, "savedata.save('best', 7)")
        assert run(made, "found = savedata.load('best')")["found"] == 7


@pytest.mark.parametrize("nth", [1, 2, 3, 4])
def test_an_rp2040_that_is_cut_keeps_the_old_value_and_every_game(nth):
    made = played("pico")
    run(made, "savedata.save('best', 'old')")
    assert after_a_cut(made, functools.partial(made.files.cut_at, nth)) == "old"


UNFIT = [
    "{1}",
    "b'x'",
    "float('nan')",
    "[float('inf')]",
    "{1: 2}",
    "{'a': {None: 1}}",
    "(1, 2)",
    "print",
    "(lambda ring: ring.append(ring) or ring)([])",
]
REFUSAL = (
    "a value is None, True, False, a finite number, a string, a list or a dict with string keys"
)


@pytest.mark.parametrize("value", UNFIT)
def test_what_would_not_come_back_the_same_is_refused_and_nothing_is_written(value):
    made = played()
    run(made, "savedata.save('best', 1)")
    made.flash.operations.clear()
    with pytest.raises(ValueError, match=REFUSAL):
        run(made, f"savedata.save('levels', {value})")
    assert made.flash.operations == []


def test_a_value_that_is_equal_but_of_another_type_is_a_change():
    made = played()
    for value in (1, True, 1.0, [0], [False]):
        found = run(made, f"savedata.save('a', {value}); found = savedata.load('a')")["found"]
        assert repr(found) == repr(value)


def test_the_limit_for_all_says_how_to_forget_the_largest_other_program():
    made = played()
    for name, size in (("a", 210), ("it's", 222), ("c", 200), ("d", 210)):
        run(made, f"savedata.save('a', 'x' * {size})", name)
    with pytest.raises(ValueError, match="all programs together") as refusal:
        run(made, "savedata.save('a', 'x' * 225)", "e")
    run(made, "savedata." + str(refusal.value).partition("savedata.")[2], "e")
    run(made, "savedata.save('a', 'x' * 225)", "e")
    assert run(made, "found = savedata.load('a')", "it's")["found"] is None


SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=6)
SCALARS |= st.floats(allow_nan=False, allow_infinity=False, width=16)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


def test_on_micropython_a_value_comes_back_or_is_refused_and_is_written_once(micropython, tmp_path):
    fit = []

    @settings(max_examples=150)
    @given(VALUES.filter(lambda value: len(ascii(value)) < 120))
    def collect(value):
        fit.append(ascii(value))

    collect()
    values = (
        fit + UNFIT + [f"[{one}, {{'a': {other}}}]" for one, other in zip(fit, UNFIT, strict=False)]
    )
    (tmp_path / "values.txt").write_text("\n".join(values), "utf-8")
    printed = micropython(SCENARIOS / "values.py", handheld().wiring, tmp_path / "values.txt")
    *outcomes, released = printed.splitlines()
    assert outcomes == ["kept"] * len(fit) + [REFUSAL] * 2 * len(UNFIT)
    assert released == "12 ['中', 1.5] 3"
