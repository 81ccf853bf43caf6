"""Approve tool calls on the command line."""

import sys
from typing import Annotated

import typer

from stillroom.cli.output import warn
from stillroom.tools.approval import Approval, Approver, Decision, nobody

Yes = Annotated[bool, typer.Option("--yes", help="Approve, once each, the calls that would ask.")]

_ANSWERS = {"n": Decision.DENY, "y": Decision.ONCE, "c": Decision.FOR_CHAT, "a": Decision.ALWAYS}


def approver(yes: bool) -> Approver:
    if yes:
        return lambda _: Decision.ONCE
    return _ask if sys.stdin.isatty() else nobody


def _ask(approval: Approval) -> Decision:
    warn(f"Stillroom wants to {approval.action}.")
    if approval.host:
        warn(f"This goes to {approval.host}:")
    if approval.text:
        warn("\n".join(f"  | {line}" for line in approval.text.split("\n")))
    menu = ", ".join(f"{key} = {decision}" for key, decision in _ANSWERS.items() if decision in approval.choices)
    print(f"Allow? ({menu}) ", end="", file=sys.stderr, flush=True)
    return _ANSWERS.get(sys.stdin.readline().strip().lower()[:1], Decision.DENY)
