"""Build and run chains from YAML."""

import textwrap
import threading

import pytest

from stillroom.chains.definition import from_data
from stillroom.core.plain_yaml import load_yaml
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller


def chain_of(text, name="job"):
    return from_data({"name": name, "description": "Do the job"} | load_yaml(textwrap.dedent(text), typed=True))


@pytest.fixture
def deploy(workspace, owner):
    def deploy(text, name="job"):
        workspace.chains.save(owner, chain_of(text, name))
        workspace.chains.promote(owner, f"{name}@{workspace.chains.deploy(owner, name, threading.Event())}")

    return deploy


@pytest.fixture
def run(workspace, owner, deploy):
    """Deploy it and run it, approving whatever it asks. `run.asked` is what that was."""

    def run(text, /, model=None, **inputs):
        deploy(text)
        caller = Caller(owner, lambda each: run.asked.append(each) or Decision.ONCE, model=model)
        return workspace.chains.call(caller, "job", inputs)

    run.asked = []
    return run
