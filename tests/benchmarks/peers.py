"""The same model as other programs run it: stock llama-cpp-python, llama-server and llama-bench."""

import json
import subprocess
import time
from contextlib import closing, contextmanager

import httpx2

from stillroom.agent.prompt import instructions
from stillroom.workers.cpu import usable_cores
from tests.support import model_server

ANSWER_TOKENS = 150


def messages(question, paragraphs):
    request = "\n\n".join([*paragraphs, f"Using only the text above, answer in one sentence: {question}"])
    return [{"role": "system", "content": instructions("answer")}, {"role": "user", "content": request}]


def whole_answer(complete, chat):
    """The seconds until its stream of chat completion chunks has ended, and the text."""
    started = time.monotonic()
    text = "".join(choice["delta"].get("content") or "" for chunk in complete(chat) for choice in chunk["choices"])
    return time.monotonic() - started, text


@contextmanager
def stock(path):
    """With its defaults, except a context that five paragraphs fit in."""
    from llama_cpp import Llama

    with closing(Llama(str(path), n_ctx=4096, verbose=False)) as llama:
        yield lambda chat: llama.create_chat_completion(chat, max_tokens=ANSWER_TOKENS, stream=True)


@contextmanager
def llama_server(folder, path):
    """At its best: with every core, one slot and its prompt cache, and without flash attention."""
    with (
        model_server.llama_server(folder / "llama-server", path, "-t", usable_cores(), "-fa", "off") as url,
        httpx2.Client(base_url=url, timeout=600, trust_env=False) as client,
    ):

        def complete(chat):
            request = {"messages": chat, "max_tokens": ANSWER_TOKENS, "temperature": 0, "stream": True}
            with client.stream("POST", "/v1/chat/completions", json=request) as response:
                yield from (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: {"))

        yield complete


def llama_bench(folder, path, tokens, depths):
    """Tokens written a second, after a prompt of each of these lengths. Flash attention would slow it."""
    options = {"-m": path, "-t": usable_cores(), "-p": 0, "-n": tokens, "-d": ",".join(map(str, depths)), "-r": 1}
    command = [folder / "llama-bench", "-o", "json", "-fa", "off", *_words(options)]
    return [row["avg_ts"] for row in json.loads(subprocess.run(command, capture_output=True, check=True).stdout)]


def _words(options):
    return [str(word) for pair in options.items() for word in pair]
