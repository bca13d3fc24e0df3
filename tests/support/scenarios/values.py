"""MicroPython only: values.py WIRING FILE saves each line's value, and prints what became of it."""

import sys

from host_sim.models.handheld import Handheld

# As 964ca4a stored them. The last is what it made of a set, which has shifted the key after it.
RELEASED = '/old={"best": 12, "name": ["中", 1.5], "levels": {1}, "lives": 2}'.encode()


def outcome(savedata, operations, value):
    before = len(operations)
    try:
        savedata.save("value", value)
    except ValueError as error:
        return error if len(operations) == before else "refused too late"
    if savedata.load("value") != value or type(savedata.load("value")) is not type(value):
        return "changed"
    before = len(operations)
    savedata.save("value", value)
    savedata.save("best", 120)
    if len(operations) != before:
        return "written again"
    return "kept" if savedata.load("name") == "Ada" else "another was lost"


def main(wiring, path):
    with open(path, encoding="utf-8") as file:
        values = [eval(line) for line in file]
    handheld = Handheld(eval(wiring))
    with handheld.power_on():
        import savedata
        from store2048 import open_store
        from store2048.records import PROFILE

        savedata.save("best", 120)
        savedata.save("name", "Ada")
        for value in values:
            print(outcome(savedata, handheld.flash.operations, value))
        flash = sys.modules["hardware"].latest.flash
        open_store(flash, None).save(PROFILE, bytes((len(RELEASED),)) + RELEASED + b"\0")
        sys.modules["sys"].argv.append("old")
        savedata.save("level", 3)
        print(savedata.load("best"), savedata.load("name"), savedata.load("level"))


if __name__ == "__main__":
    main(*sys.argv[1:])
