"""Model servers on loopback: a real llama-server, and an imitation for what a real one cannot be made to do."""

import json
import os
import subprocess
import threading
import zlib
from contextlib import contextmanager

import httpx2
import psutil
import pytest

from stillroom.knowledge.terms import words
from tests.support.library import wait_until
from tests.support.peers import free_port, is_listening
from tests.support.server import LoopbackServer

CHAT, EMBEDDER = "remote:large", "remote:vectors"
HANG, CUT = object(), object()


@contextmanager
def llama_server(program, model, *options):
    """Its address."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", port, "-c", 4096, "-np", 1, *options]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: is_listening(port) and httpx2.get(f"{url}/health", trust_env=False).is_success)
            yield url
        finally:
            process.kill()


@contextmanager
def ollama(program, model, folder, proxy):
    """Its address. It serves `model` as `small`. Its cloud is off, and whatever else it might send goes to `proxy`."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    environment |= {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy}
    quietly = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (folder / "Modelfile").write_text(f"FROM {model}\n")
    with subprocess.Popen([program, "serve"], **quietly) as process:
        try:
            wait_until(lambda: is_listening(port))
            subprocess.run([program, "create", "small", "-f", folder / "Modelfile"], check=True, **quietly)
            yield url
        finally:
            for each in (*psutil.Process(process.pid).children(recursive=True), process):
                each.kill()


class Imitation(LoopbackServer):
    """Each of `replies` is a list of texts, deltas, `HANG` and `CUT`. Each of `forms` answers a call for JSON."""

    def __init__(self):
        super().__init__()
        self.key, self.replies, self.forms, self.refuses, self.turn = "", [], [], set(), 1
        self.kind = "remark"
        self.complaint = "Unknown field {field}, from {given}"
        self.hanging, self.hung_up = threading.Event(), threading.Event()

    @property
    def received(self):
        return b"".join(request.body for request in self.requests).decode()

    def respond(self, request):
        body, given = json.loads(request.body or "{}"), request.headers.get("Authorization", "")
        if given.removeprefix("Bearer ") != self.key:
            self._send(request, 401, {"error": {"message": f"Invalid key {given}"}})
        elif unknown := self.refuses & body.keys():
            self._send(request, 400, {"error": {"message": self.complaint.format(field=min(unknown), given=given)}})
        elif request.path == "/v1/models":
            self._send(request, 200, {"data": [{"id": "large", "max_model_len": 8192}, {"id": "vectors"}]})
        elif request.path == "/v1/embeddings":
            listed = [{"index": at, "embedding": self._vector(text)} for at, text in enumerate(body["input"])]
            self._send(request, 200, {"data": listed[::-1]})
        elif request.path == "/v1/chat/completions":
            self._stream(request, self._pieces(body))
        else:
            request.reply(404, b"Not found")

    def _send(self, request, status, data):
        request.reply(status, json.dumps(data).encode())

    def _vector(self, text):
        places = [zlib.crc32(word.encode()) * self.turn % 61 for word in words(text)]
        return [places.count(place) + 0.01 for place in range(61)]

    def _pieces(self, body):
        if "response_format" not in body and "tools" not in body:
            return self.replies.pop(0)
        wants_the_kind = '"required": ["kind"]' in json.dumps(body)
        if self.forms and isinstance(self.forms[0], list) and not wants_the_kind:
            return self.forms.pop(0)
        if wants_the_kind:
            form = json.dumps({"kind": [self.kind]})
        else:
            form = json.dumps(self.forms.pop(0) if self.forms else {"tools": ["search_knowledge"]})
        halves = [form[:5], form[5:]]
        return [
            {"tool_calls": [{"index": 0, "function": {"arguments": h}}]} for h in halves * ("tools" in body)
        ] or halves

    def _stream(self, request, pieces):
        def send(data):
            request.wfile.write(f": a comment\r\ndata: {json.dumps(data)}\r\n\r\n".encode())

        request.send_response(200)
        request.end_headers()
        for piece in pieces:
            if piece is HANG:
                self.hanging.set()
                request.rfile.read(1)
                self.hung_up.set()
            if piece is HANG or piece is CUT:
                return
            delta = {"content": piece} if isinstance(piece, str) else piece
            send(delta if "error" in delta else {"choices": [{"delta": delta}]})
        send({"choices": [{"delta": {}, "finish_reason": "stop"}]})
        send({"choices": [], "usage": {"prompt_tokens": 90, "completion_tokens": 8}})
        request.wfile.write(b"data: [DONE]\n\n")


@pytest.fixture
def imitation():
    with Imitation() as server:
        yield server


@pytest.fixture
def model_server(imitation, workspace, owner):
    """It is connected, and its chat model is in use."""
    workspace.model_server.connect(owner, imitation.url)
    workspace.models.use(owner, CHAT)
    return imitation
