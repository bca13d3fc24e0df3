"""The first thing that main.py does: it acts on the note that the last interpreter left."""

from launcher2048 import note


def resume() -> note.Note | None:
    """Run a program if one was chosen, and never return. Else return any note of how one ended."""
    left = note.take()
    if not left or left.kind != note.RUN:
        return left
    from launcher2048 import catalogue, runner

    programs = catalogue.find()
    if 0 <= left.program < len(programs):
        runner.run(programs[left.program][1], left.language, left.program)
    return None
