"""The one error that people are meant to read."""


class LimeadeError(ValueError):
    """Bad input or an unusable store. The message names the cause and, where there is one, the cure."""
