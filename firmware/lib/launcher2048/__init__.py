"""Runs each of the owner's programs in a fresh interpreter, between two soft resets.

It is loaded beside a program's own modules, so it has a name that none of those will have. It
imports built-in modules by their "u" names, such as `utime`, which no file of the owner's extends.
"""
