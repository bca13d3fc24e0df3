"""The one error that the command shows without a traceback."""


class Problem(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""
