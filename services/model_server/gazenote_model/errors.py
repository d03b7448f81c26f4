from gazenote.errors import GazenoteError


class NotFound(GazenoteError):
    pass


class Overloaded(GazenoteError):
    pass


class NotReady(GazenoteError):
    pass
