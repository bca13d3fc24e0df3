"""The first thing that main.py does: it acts on the note that the last interpreter left."""

from launcher2048 import note


def resume() -> note.Note | None:
    """Run a program if one was chosen, and never return. Else return any note of how one ended."""
    left = note.take()
    if not left or left.kind != note.RUN:
        return left
    from launcher2048 import catalogue, runner

    try:
        path = catalogue.Catalogue()[left.program]
    except IndexError:  # A boot.py has removed it since.
        return None
    runner.run(path, left.language, left.program)
    return None
