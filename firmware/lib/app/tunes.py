"""Every sound: its notes in hertz, with 0 for a rest, and the milliseconds from note to note.

A piezo is weak at low pitches, so keep to 400 Hz and above.
"""

SLIDE = (784,), 20
BLOCKED = (466, 415), 70
UNDO = (988, 659), 40
NO_UNDO = (415,), 40
VOLUME = (1047,), 100
WIN = (784, 1047, 1319, 1568, 0, 1319, 1568, 2093), 130
LOSS = (880, 831, 698, 0, 587, 440), 130


def merge(exponent: int, is_record: bool) -> tuple[tuple[int, ...], int]:
    """Return a note that is a whole tone higher for each doubling; for a record, a chord."""
    hertz = int(440 * 2 ** (min(exponent, 20) / 6))
    return (hertz, hertz * 5 // 4, hertz * 3 // 2) if is_record else (hertz,), 70
