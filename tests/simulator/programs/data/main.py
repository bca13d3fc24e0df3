"""Data is found beside the program, and a failure has the board's `errno`."""

import errno
import io
import json
import os

HOME = __file__.rpartition("/")[0]
os.chdir(HOME)
with open(HOME + "/levels/one.txt") as file:
    print(next(file), list(file))
print(sorted(os.listdir()), os.stat("levels/one.txt")[6], os.stat("levels")[0] & 0x4000)

os.chdir("levels")
print(os.getcwd()[len(HOME) :], [entry[:2] for entry in os.ilistdir()])
with io.open("../best.json", "w") as file:  # noqa: UP020
    json.dump([120], file)
os.chdir("..")
os.mkdir("old")
os.rename("best.json", "old/best.json")
with open("old/best.json") as file:
    print(json.load(file))

for call, path in (
    (open, "best.json"),
    (os.stat, "Levels/two.txt"),
    (os.chdir, "nowhere"),
    (os.mkdir, "levels"),
    (os.mkdir, "nowhere/below"),
):
    try:
        call(path)
    except OSError as error:
        print(path, errno.errorcode[error.errno], error.args, error)

os.remove("old/best.json")
os.rmdir("old")
print(sorted(os.listdir(".")))
