from gazenote.errors import GazenoteError


class NotSignedIn(GazenoteError):
    pass


class Forbidden(GazenoteError):
    pass


class NotFound(GazenoteError):
    def __init__(self, thing: str) -> None:
        super().__init__(f"There is no such {thing}.")


class Conflict(GazenoteError):
    """The request is well formed, but does not fit what is stored."""


class TooLarge(GazenoteError):
    pass


class Unavailable(GazenoteError):
    """A service that the answer needs is away for now."""
