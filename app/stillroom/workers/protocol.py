"""What a worker and its child say to each other: pickled `(Kind, value)` pairs over two pipes."""

import pickle
from enum import Enum, auto
from typing import IO, Any


class Kind(Enum):
    # To the child.
    START = auto()
    CALL = auto()
    CANCEL = auto()
    # To the parent. Each START and CALL ends with one DONE or ERROR.
    ITEM = auto()
    DONE = auto()
    ERROR = auto()
    # Never sent: it stands for a pipe that has closed.
    CLOSED = auto()


Message = tuple[Kind, Any]


def send(pipe: IO[bytes], kind: Kind, value: Any = None) -> None:
    pickle.dump((kind, value), pipe, protocol=5)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    try:
        message: Message = pickle.load(pipe)
    except (EOFError, OSError, pickle.UnpicklingError):
        return Kind.CLOSED, None
    return message
