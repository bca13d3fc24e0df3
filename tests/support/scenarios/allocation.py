"""MicroPython only: moves and frames with the heap locked, on a bus that discards its bytes."""

import micropython

from host_sim.models import StandIn
from host_sim.models.seam import Seam

dac = StandIn(busy=lambda: False, deinit=lambda: None, write_timed=lambda wave, rate: None)
unused = dict.fromkeys(["ADC", "SPI", "disable_irq", "enable_irq", "mem16", "mem32", "reset_cause"])
seam = Seam({"machine": StandIn(None, DAC=lambda unit: dac, Pin=StandIn(OUT=1), **unused)})
with seam:
    from board2048 import Board
    from hardware.buzzer import Buzzer
    from hardware.dac import DacVoice
    from hardware.dpad import Dpad
    from hardware.lcd import Lcd
    from view.board import BoardView
    from view.painter import Painter
    from view.themes import THEMES

levels = [0]


def ignore(value=None, rate=None):
    pass


def flicker():
    levels[0] ^= 1
    return levels[0]


register = (ignore, ignore, flicker, [[0, 1 << place % 7] for place in range(8)])
dpad = Dpad([(1, flicker, 0)], register, [(StandIn(read_u16=lambda: 65535), [2, 4])], 300)
buzzer = Buzzer(DacVoice(StandIn(init=lambda mode, value: None)), ignore, ignore, 2)
frames = moved = progress = 0  # A new global could grow the dictionary under the lock.
for width, height in ((160, 128), (320, 240)):
    with seam:
        lcd = Lcd(StandIn(write=ignore), *[ignore] * 4, width, height, 0, 0, dpad.poll)
    lcd.configure()
    view = BoardView(Painter(lcd, THEMES[0]), dpad.poll)
    for size in (3, 4, 5, 6):
        for direction in range(4):
            board = Board([2 * (cell % 7 != 3) for cell in range(size * size)], size)
            view.attach(board)
            view.before_move()
            micropython.heap_lock()
            moved = board.move(direction)
            micropython.heap_unlock()
            view.begin_move(direction, moved)
            view.begin_pop(board.spawn(lambda stop: 0))
            for frame in (view.slide, view.pop, view.nudge):
                buzzer.play((440, 880), 0)
                buzzer.rumble(1)
                micropython.heap_lock()
                for progress in range(8, 257, 8):
                    frame(progress)
                    dpad.poll()
                    buzzer.tick()
                    frames += 1
                micropython.heap_unlock()
print(frames, "frames")
