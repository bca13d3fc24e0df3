"""The layout of the profile, the record with the settings and each mode's entry (docs/saves.md).

It is a row of pieces: `name=choice` for each setting, an empty one, and then each mode's number
with its entry.
"""

_TYPE_CHECKING = const(False)
if _TYPE_CHECKING:
    Profile = tuple[dict[bytes, bytes], dict[int, bytes]]  # Choices by name, and entries by mode.


def encode(settings: dict[bytes, bytes], entries: dict[int, bytes]) -> list[bytes]:
    """Return the pieces of a profile's payload, each with its byte of length."""
    pieces = [name + b"=" + settings[name] for name in sorted(settings)] + [b""]
    pieces += [bytes((number,)) + entries[number] for number in sorted(entries)]
    return [bytes((len(piece),)) + piece for piece in pieces]


def decode(data: memoryview) -> "Profile":
    """Return what `encode` was given. Raises ValueError for nonsense."""
    pieces = split(data)
    gap = pieces.index(b"")
    pairs = [piece.partition(b"=") for piece in pieces[:gap]]
    settings = {name: choice for name, _, choice in pairs}
    return settings, {piece[0]: piece[1:] for piece in pieces[gap + 1 :] if piece}


def split(data: memoryview) -> list[bytes]:
    """Return the pieces, each after a byte of length. Raises ValueError if one is cut short."""
    pieces, at = [], 0
    while at < len(data):
        pieces.append(bytes(data[at + 1 : at + 1 + data[at]]))
        at += 1 + data[at]
    if at > len(data):
        raise ValueError
    return pieces
