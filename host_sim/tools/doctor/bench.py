"""Measures the installed game on a board."""

import statistics

from host_sim.tools.board.device import Device
from host_sim.tools.install.survey import survey_installed

_TIMEOUT_S = 300


def bench(device: Device) -> None:
    identity, _ = survey_installed(device)
    print(f"Measuring {identity}. This takes about 20 seconds.")
    device.restart()
    device.load("bench")
    results = device.call("measure", timeout_s=_TIMEOUT_S)
    size = results["size"][0]
    timings = {
        "frame": "Slide frame, 12 tiles",
        "move": "Board.move",
        "save": f"Save a {size}x{size} move",
        "hint": "Hint search",
        "collect": "Garbage collection",
    }
    print(f"{'':24}{'median':>10}{'worst':>10}")
    for name, title in timings.items():
        if times := [microseconds / 1000 for microseconds in results[name]]:
            print(f"{title:24}{statistics.median(times):7.2f} ms{max(times):7.2f} ms")
        else:
            print(f"{title:24}saving is off")
    print(f"{'Allocated by frames':24}{results['allocated'][0]:8} B")
    print(f"{'Free heap':24}{results['heap'][0]:8} B, less the bench's own code")
