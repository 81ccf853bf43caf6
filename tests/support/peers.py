"""Real peers on loopback: the reference MCP server, a mail server, and a recording endpoint."""

import email
import email.policy
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from filelock import FileLock

from stillroom.connectors.records import Connection
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller, Origin
from tests.support.library import wait_until
from tests.support.search_services import KEY
from tests.support.server import LoopbackServer

EVERYTHING = "@modelcontextprotocol/server-everything"
VERSION = "2026.8.31"
ONLY_LOOPBACK = (  # Left alone, it would listen on every interface.
    "data:text/javascript,import net from 'node:net'; const listen = net.Server.prototype.listen;"
    "net.Server.prototype.listen = function (port, ...rest) { return listen.call(this, +port, '127.0.0.1', ...rest) }"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def install_everything():
    """The command that starts it, without its transport."""
    folder = Path(sys.prefix, f"server-everything-{VERSION}")
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            options = ("--prefix", folder, "--silent", "--ignore-scripts", "--no-audit", "--no-update-notifier")
            subprocess.run([shutil.which("npm"), "install", *options, f"{EVERYTHING}@{VERSION}"], check=True)
            (folder / "installed").touch()
    return (shutil.which("node"), str(folder / "node_modules" / EVERYTHING / "dist" / "index.js"))


@pytest.fixture(scope="session")
def everything():
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    return install_everything()


class HttpEverything:
    def __init__(self, command, transport):
        self._port = free_port()
        self._command = [command[0], "--import", ONLY_LOOPBACK, command[1], transport]
        self.url = f"http://127.0.0.1:{self._port}/{'sse' if transport == 'sse' else 'mcp'}"

    def __enter__(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self._command, env=os.environ | {"PORT": str(self._port)}, **quiet)
        wait_until(lambda: is_listening(self._port))
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()


class Mail:
    def __init__(self, **security):
        from aiosmtpd.controller import Controller
        from aiosmtpd.smtp import AuthResult

        def check(server, session, envelope, mechanism, given):
            return AuthResult(success=(given.login, given.password) == (b"me", KEY.encode()), handled=False)

        self.messages = []
        self._server = Controller(
            self, "127.0.0.1", free_port(), authenticator=check, server_hostname="mail", **security
        )
        self.address = f"127.0.0.1:{self._server.port}"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default))
        )
        return "250 OK"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, whose authority this process trusts."""
    import trustme

    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def mail(tls):
    with Mail(tls_context=tls, require_starttls=True) as server:
        yield server


class Endpoint(LoopbackServer):
    """`replies` gives a path's status, body and headers, or a function of the request that does."""

    def __init__(self):
        super().__init__()
        self.replies = {}

    def respond(self, request):
        found = self.replies.get(request.path.partition("?")[0], self.replies.get("*", (404, {})))
        status, data, *headers = found(request) if callable(found) else found
        body = data if isinstance(data, bytes) else json.dumps(data).encode()
        request.reply(status, body, {"Content-Type": "application/json"} | dict(*headers))


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        yield server


@pytest.fixture
def connect(workspace, owner):
    def connect(name, kind, style="auto", **given):
        return workspace.connections.add(owner, Connection(name, Origin(kind), style, **given), threading.Event())

    return connect


@pytest.fixture
def use(workspace, owner):
    """Call a tool, approving whatever it asks. `use.asked` is what that was."""

    def use(tool, /, **arguments):
        return workspace.toolbox.call(
            Caller(owner, lambda each: use.asked.append(each) or Decision.ONCE), tool, arguments
        )

    use.asked = []
    return use
