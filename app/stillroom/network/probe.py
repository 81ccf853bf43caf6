"""Try for a socket from a child process, to see whether the kernel denies it. Nothing is sent."""

import socket
import threading
from contextlib import closing

from stillroom.workers.worker import Worker


class Probe:
    def __init__(self, cancelled: threading.Event) -> None:
        pass

    def is_denied(self) -> bool:
        try:
            socket.socket(socket.AF_INET).close()
        except PermissionError:
            return True
        return False


def children_are_denied() -> tuple[bool, str]:
    """With the finding in words."""
    with closing(Worker("The probe", "stillroom.network.probe:Probe")) as probe:
        if probe.call("is_denied"):
            return True, "The kernel denies the network to the processes that read your files and run the models."
    return False, "This system cannot deny the network to the processes that read your files and run the models."
