"""Modules that MicroPython has built in and CPython lacks. Only what the firmware calls is here."""
