"""Code that the tests run on both CPython and MicroPython's unix port."""
