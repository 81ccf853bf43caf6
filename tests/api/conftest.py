"""The API on loopback, and a client with a key."""

from contextlib import closing

import httpx2
import pytest

from stillroom.api.server import ApiServer


@pytest.fixture
def server(workspace):
    with closing(ApiServer(workspace, 0)) as running:
        yield running


@pytest.fixture
def key(workspace, owner):
    return workspace.api_keys.add(owner, "tests")


@pytest.fixture
def client(server, key):
    with httpx2.Client(base_url=server.url, headers={"Authorization": f"Bearer {key}"}, timeout=90) as opened:
        yield opened


@pytest.fixture
def script(workspace):
    def script(model):
        workspace.models.open = lambda *_: model
        return model

    return script
