# arcade2048
import sys

sys.path.insert(0, "/lib")  # Each miss in another folder costs milliseconds.
import hardware

if handheld := hardware.build():
    import app  # This loads while the panel wakes.

    app.run(handheld)
