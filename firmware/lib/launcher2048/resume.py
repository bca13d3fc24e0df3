"""The first thing that main.py does: it acts on the note that the last interpreter left."""

from launcher2048 import note


def resume() -> tuple[int, int, int, int] | None:
    """Run a program if one was chosen, and never return. Else return any note of how one ended."""
    left = note.take()
    if not left or left[0] != note.RUN:
        return left
    from launcher2048 import catalogue, runner

    _, language, place, _ = left
    programs = catalogue.find()
    if 0 <= place < len(programs):
        runner.run(programs[place][1], language, place)
    return None
