"""MicroPython only: a setup for packed.py that serves the raw prompt on stdin and stdout.

A soft reset keeps the interpreter, so this is good for one program. Asked to start the game, it
writes a line to stderr: how, what handover was left, and whether the motor or the speaker is on.
"""

import select
import sys

BANNER = "raw REPL; CTRL-B to exit\r\n>"
state = {"interrupt": -1}


def prepare(handheld):
    state["handheld"] = handheld


def script(handheld, report):
    """Watch for Ctrl-C, which here can only stop a program that lets time pass."""
    keyboard = select.poll()
    keyboard.register(sys.stdin.buffer, select.POLLIN)
    while True:
        if state["interrupt"] == 3 and keyboard.poll(0) and sys.stdin.buffer.read(1) == b"\3":
            handheld.interrupt()
        yield 5


def start_the_game(how):
    handheld = state["handheld"]
    left = "launcher2048.handover" in sys.modules and sys.modules["launcher2048.handover"].take()
    is_on = handheld.rumbling() or handheld.speaker.sounding()
    print(how, left and left.has_picture, is_on, file=sys.stderr)


def execute(code, names):
    state["interrupt"] = 3
    try:
        exec(code, names)
    except SystemExit:
        print(end="\4\4")
    except BaseException as error:  # noqa: BLE001
        print(end="\4")
        sys.print_exception(error)
        print(end="\4")
    else:
        print(end="\4\4")
    state["interrupt"] = -1


def serve():
    sys.modules["micropython"].kbd_intr = lambda code: state.update(interrupt=code)
    line, names, is_raw = b"", {}, False
    while True:
        byte = sys.stdin.buffer.read(1)
        if byte in b"\1\2\3":
            is_raw = byte == b"\1" or (is_raw and byte == b"\3")
            if byte == b"\1":
                print(end="R\0" if line.startswith(b"\5") else BANNER)  # It has no raw paste.
            line = b""
        elif byte != b"\4":
            line += byte
        elif b"machine.reset()" in line:
            start_the_game("hard")
        elif line:
            print(end="OK")
            execute(line.decode(), names)
            print(end=">")
            line = b""
        elif is_raw:
            print(end="OK\r\nMPY: soft reboot\r\n" + BANNER)
        else:
            print(end="MPY: soft reboot\r\n")
            start_the_game("soft")
