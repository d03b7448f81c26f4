class GazenoteError(Exception):
    """A failure whose message is written for the user and shown without a traceback."""


class BadInput(GazenoteError):
    """The input cannot be used, and trying again will not help."""
