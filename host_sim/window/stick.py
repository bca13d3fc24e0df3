"""Makes one move of each push of a stick or a hat, at any slant."""

from pygame import Vector2

_PRESS_TILT, _RELEASE_TILT = 0.6, 0.4  # They differ, so that a trembling stick presses once.
_SETTLE_MS = 32  # Axes report one at a time, so a push waits this long for the second axis.
_FULL_TILT = 0.9  # Past this a push does not wait, since the second axis could hardly be further.
_OPPOSITE_COSINE = -0.7  # Turned further than this, the stick is on the opposite side.


def _direction(point: Vector2) -> str:
    if abs(point.x) >= abs(point.y):
        return "right" if point.x > 0 else "left"
    return "down" if point.y > 0 else "up"


class _Push:
    """One trip away from the middle. Its direction is open until `settled_ms`, and then fixed."""

    def __init__(self, point: Vector2, now_ms: float) -> None:
        self.farthest = point
        self.settled_ms = now_ms + _SETTLE_MS
        self.released = False

    def follow(self, point: Vector2, now_ms: float) -> None:
        if now_ms < self.settled_ms:
            self.farthest = max(self.farthest, point, key=Vector2.length)
            if max(abs(point.x), abs(point.y)) >= _FULL_TILT:
                self.settled_ms = now_ms

    def is_ended_by(self, point: Vector2) -> bool:
        """A flick can jump the middle between two reports, so the far side ends a push too."""
        if point.length() <= _PRESS_TILT:
            return point.length() < _RELEASE_TILT
        opposite = _direction(-point) == _direction(self.farthest)
        return opposite or point.normalize().dot(self.farthest.normalize()) < _OPPOSITE_COSINE


class Stick:
    """Each axis runs from -1 to 1, with y downwards. A push is held for at least `shortest_ms`."""

    def __init__(self, shortest_ms: float) -> None:
        self._shortest_ms = shortest_ms
        self._point = Vector2()
        self._push: _Push | None = None
        self._held_until_ms: dict[str, float] = {}

    def held(self, now_ms: float) -> set[str]:
        names = {name for name, until in self._held_until_ms.items() if now_ms < until}
        if (push := self._push) and not push.released and now_ms >= push.settled_ms:
            names.add(_direction(push.farthest))
        return names

    def move_axis(self, axis: int, value: float, now_ms: float) -> None:
        point = self._point.copy()
        point[axis] = value
        self._move(point, now_ms)

    def move_hat(self, x: int, y: int, now_ms: float) -> None:
        if x * self._point.x <= 0 and y * self._point.y <= 0:  # No contact stayed closed.
            self._move(Vector2(), now_ms)
        self._move(Vector2(x, y), now_ms)

    def release(self, now_ms: float) -> None:
        """Let go of the button. It takes a new push to press one again."""
        if (push := self._push) and not push.released:
            push.released = True
            pressed_ms = min(push.settled_ms, now_ms)
            self._held_until_ms[_direction(push.farthest)] = pressed_ms + self._shortest_ms

    def _move(self, point: Vector2, now_ms: float) -> None:
        self._point = point
        if self._push and self._push.is_ended_by(point):
            self.release(now_ms)
            self._push = None
        if not self._push and point.length() > _PRESS_TILT:
            self._push = _Push(point, now_ms)
        if self._push:
            self._push.follow(point, now_ms)
