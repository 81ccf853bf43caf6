"""Open the library as the user that the variables name. A terminal is asked for what they leave out."""

import getpass
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from stillroom.cli.output import warn
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal

if TYPE_CHECKING:
    from stillroom.storage.unlocking import Credentials
    from stillroom.workspace import Workspace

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
    from stillroom.storage.unlocking import Locked, NewPasswordNeeded, PasswordNeeded, TooSoon
    from stillroom.workspace import Workspace

    while True:
        try:
            workspace = Workspace(credentials=given)
        except TooSoon as error:
            warn(str(error))
            time.sleep(error.seconds)
        except PasswordNeeded as error:
            if given.password:
                raise
            if not sys.stdin.isatty():
                raise PasswordNeeded(f"{error} Set STILLROOM_USER and STILLROOM_PASSWORD.") from error
            given = replace(given, password=secret("STILLROOM_PASSWORD", f"Password of {given.user}"))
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
        except Locked as error:
            raise Locked(f"{error} (See: stillroom recovery --help)") from error
        else:
            if workspace.data.is_new:
                warn(f"Created an encrypted library in {workspace.folders.home}.")
                warn("In case this computer's key is lost, make a recovery key: stillroom recovery new")
            return workspace, given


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
