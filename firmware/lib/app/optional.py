"""The parts of the game that a build may leave out to fit. Each is None where it was."""

# The type checker sees the whole source, in which no import fails.
# mypy: disable-error-code="assignment, misc"

try:
    from app import programs as programs
except ImportError:
    programs = None

try:
    from hint.search import HintSearch as HintSearch
except ImportError:
    HintSearch = None
