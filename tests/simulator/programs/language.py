"""What MicroPython's compiler knows without being told, and what it ignores."""

# ruff: noqa: F821

X = const(3)
_Y = const(X << 2)


@micropython.native
def total(sprite: Sprite, *more: list[Unknown]) -> Nothing:
    return sprite + _Y


speed: Pixels = total(X)
exec("speed += 1")
print(speed, [x * y for x in range(3) for y in range(3) if y])
