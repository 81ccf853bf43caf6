"""Failures whose message is fit to show to the user as it stands."""


class StillroomError(Exception):
    """Says what went wrong and, where there is a remedy, what to do."""


class InvalidInput(StillroomError):
    """The request is malformed, or beyond a stated limit."""


class NotFound(StillroomError):
    """Nothing that the user may see has this name or id."""


class Ambiguous(StillroomError):
    """A name fits several things. The message lists them."""


class AccessDenied(StillroomError):
    def __init__(self, message: str = "Access denied") -> None:
        super().__init__(message)


class VaultModeOn(AccessDenied):
    def __init__(self, message: str = "Vault Mode is on, so nothing may use the network.") -> None:
        super().__init__(message)


class Away(StillroomError):
    """The team's server cannot be used just now. Work on this computer goes on without it."""


class Cancelled(StillroomError):
    def __init__(self, message: str = "Cancelled") -> None:
        super().__init__(message)
