"""Open the library as the user that the variables name. A terminal is asked for what they leave out."""

import getpass
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from stillroom.cli.output import warn
from stillroom.core.errors import InvalidInput
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal

if TYPE_CHECKING:
    from stillroom.storage.unlocking import Credentials
    from stillroom.workspace import Workspace

T = TypeVar("T")
NEW_PASSWORD = "STILLROOM_NEW_PASSWORD"


@contextmanager
def signed_in() -> Iterator[tuple["Workspace", Principal]]:
    from stillroom.storage.unlocking import Credentials, NewPasswordNeeded

    try:
        workspace, _ = open_as(Credentials.from_environment())
    except NewPasswordNeeded as error:
        raise NewPasswordNeeded(f"{error} Run: stillroom user password") from error
    with workspace:
        yield workspace, workspace.user


def open_as(given: "Credentials", *, renew: bool = False) -> tuple["Workspace", "Credentials"]:
    """With what opened it in the end. With `renew`, a new password is set if one is called for."""
    from stillroom.storage.unlocking import NewPasswordNeeded
    from stillroom.workspace import Workspace

    def attempt(credentials: "Credentials") -> "Workspace":
        nonlocal given
        return Workspace(credentials=(given := credentials))

    given = _with_a_first_password(given)
    while True:
        try:
            workspace = with_password(attempt, given)
        except NewPasswordNeeded as error:
            if given.new_password or not renew:
                raise
            earlier = os.environ.get("STILLROOM_EARLIER_PASSWORD", "") if error.after_reset else ""
            if error.after_reset and not earlier:
                warn("Your earlier vault and chats open only to your earlier password, or your recovery key.")
                earlier = getpass.getpass("Either of them (or Enter to go without): ") if sys.stdin.isatty() else ""
            given = replace(
                given, new_password=secret(NEW_PASSWORD, "New password", twice=True), earlier_secret=earlier
            )
        else:
            _greet(workspace)
            return workspace, given


def with_password(attempt: Callable[["Credentials"], T], given: "Credentials | None" = None) -> T:
    """Do something that unlocks the library, and ask for the password if that turns out to need one."""
    from stillroom.storage.unlocking import Credentials, Locked, NewPasswordNeeded, PasswordNeeded, TooSoon

    given = given or Credentials.from_environment()
    while True:
        try:
            return attempt(given)
        except TooSoon as error:
            warn(str(error))
            time.sleep(error.seconds)
        except PasswordNeeded as error:
            if given.password:
                raise
            if not sys.stdin.isatty():
                raise PasswordNeeded(f"{error} Set STILLROOM_USER and STILLROOM_PASSWORD.") from error
            given = replace(given, password=secret("STILLROOM_PASSWORD", f"Password of {given.user}"))
        except NewPasswordNeeded:
            raise
        except Locked as error:
            raise Locked(f"{error} (See: stillroom recovery --help)") from error


def _with_a_first_password(given: "Credentials") -> "Credentials":
    """Without a keyring, a person at a terminal chooses how a new library is locked. A script gets the key file."""
    from stillroom.storage.data_folder import WITHOUT_A_KEYRING, needs_a_first_password

    if not (sys.stdin.isatty() and needs_a_first_password(Folders.from_environment(), given)):
        return given
    warn(WITHOUT_A_KEYRING)
    if not (password := getpass.getpass("New password (or Enter to keep the key in a file): ")):
        return given
    if password != getpass.getpass("Again: "):
        raise InvalidInput("The two are not the same.")
    return replace(given, password=password, new_password=password)


def _greet(workspace: "Workspace") -> None:
    if workspace.data.is_new:
        warn(f"Created an encrypted library in {workspace.folders.home}.")
        if (status := workspace.account.key_status(workspace.user)).file:
            warn(status.description)
            warn("Whoever has a copy of your home folder can open it. To lock it: stillroom user password")
        lost = "your password" if status.has_password else "this computer's key"
        warn(f"In case {lost} is lost, make a recovery key: stillroom recovery new")
    for warning in workspace.account.warnings(workspace.user):
        warn(warning)


def secret(variable: str, prompt: str, *, twice: bool = False) -> str:
    if given := os.environ.get(variable):
        return given
    if not sys.stdin.isatty():
        raise InvalidInput(f"There is no terminal to ask for the {prompt.lower()}. Set {variable}.")
    if not (typed := getpass.getpass(f"{prompt}: ")):
        raise InvalidInput("Nothing was typed.")
    if twice and typed != getpass.getpass("Again: "):
        raise InvalidInput("The two are not the same.")
    return typed
