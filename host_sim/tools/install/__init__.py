"""`arcade2048 flash`: back up, write, verify, and recover from a cut."""

from host_sim.tools.install.installer import (
    NOT_PLAIN as NOT_PLAIN,
    damaged as damaged,
    in_the_way as in_the_way,
    install as install,
    not_plain as not_plain,
    way_to_flash as way_to_flash,
)
