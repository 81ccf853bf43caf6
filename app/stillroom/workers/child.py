"""The program that a worker's process runs: build one service, and answer calls to it."""

import ctypes
import os
import pkgutil
import queue
import signal
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any

from stillroom.core.errors import StillroomError
from stillroom.core.faults import Fault, trace_of
from stillroom.workers.isolation import deny_network
from stillroom.workers.protocol import Kind, Message, receive, send

_PR_SET_PDEATHSIG = 1


def main() -> None:
    deny_network()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    if sys.platform == "linux":
        import resource

        # A closed pipe ends us too, but not while native code holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold documents in the clear.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What libraries print must not get among the replies.

    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    cancelled = threading.Event()
    threading.Thread(target=_listen, args=(_take_stdin(), requests, cancelled), daemon=True).start()
    _serve(requests, replies, cancelled)


def _take_stdin() -> IO[bytes]:
    """On Windows a thread that waits on standard input blocks the loading of libraries, so read from a copy."""
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def _listen(pipe: IO[bytes], requests: queue.SimpleQueue[Message], cancelled: threading.Event) -> None:
    while (message := receive(pipe))[0] is not Kind.CLOSED:
        if message[0] is Kind.CANCEL:
            cancelled.set()
        else:
            cancelled.clear()
            requests.put(message)
    os._exit(0)


def _serve(requests: queue.SimpleQueue[Message], replies: IO[bytes], cancelled: threading.Event) -> None:
    service: Any = None
    while True:
        kind, (name, arguments) = requests.get()
        try:
            if kind is Kind.START:
                service, result = pkgutil.resolve_name(name)(cancelled, *arguments), None
            else:
                result = getattr(service, name)(*arguments)
            if isinstance(result, Iterator):
                for item in result:
                    if cancelled.is_set():
                        break
                    send(replies, Kind.ITEM, item)
                result = None
        except StillroomError as error:
            send(replies, Kind.ERROR, error)
        except Exception as error:
            fault = Fault(f"{type(error).__name__}: {error}")
            fault.trace = trace_of(error)
            send(replies, Kind.ERROR, fault)
        else:
            send(replies, Kind.DONE, result)


if __name__ == "__main__":
    main()
