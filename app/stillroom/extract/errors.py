"""Why a file cannot be read. The message gives the cause; whoever shows it names the file."""

from stillroom.core.errors import StillroomError


class Unreadable(StillroomError):
    """In an archive or a message, this costs only the member."""


class NoText(Unreadable):
    def __init__(self, message: str = "It holds no text.") -> None:
        super().__init__(message)


class NeedsPassword(Unreadable):
    @classmethod
    def after_trying(cls, password: str | None) -> "NeedsPassword":
        return cls("The password is wrong." if password else "It needs a password.")


class TooLarge(StillroomError):
    """The document as a whole is beyond a limit."""
