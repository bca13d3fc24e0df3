"""The SAMD51's CPU cache, CMCC (asf4, cmcc.h). It does not see the flash change under it."""

from host_sim.models import require
from host_sim.models.clock import Clock

_CTRL, _SR, _MAINT0 = 0x41006008, 0x4100600C, 0x41006020


class Cache:
    """`on_at_boot` is True for builds with QSPI flash. A `stuck` cache never switches off."""

    addresses = (_CTRL, _SR, _MAINT0)

    def __init__(self) -> None:
        self.on_at_boot = self.stuck = False
        self.on = self._wanted = self._stale = False
        self._clock = Clock()

    def power_on(self, clock: Clock) -> None:
        self._clock = clock
        self.on = self._wanted = self.on_at_boot
        self._stale = False

    def flash_changed(self) -> None:
        require(not self.on, "flash changed under the CPU's cache, so old bytes may be read")
        self._stale = True

    def load(self, address: int) -> int:
        """The cache is seen on once more after it is told to stop."""
        require(address == _SR, "only the cache's status can be read")
        if self.stuck:
            self._clock.advance(1000)
        was_on, self.on = self.on, self._wanted or (self.on and self.stuck)
        return int(was_on)

    def store(self, address: int, value: int) -> None:
        require(address != _SR, "the cache's status is read-only")
        if address == _MAINT0:
            require(not self.on or self.stuck, "the cache was invalidated while it was on")
            self._stale &= not value & 1
        else:
            self._wanted = bool(value & 1)
            require(not (self._wanted and self._stale), "the cache was enabled with old bytes")
            self.on |= self._wanted
