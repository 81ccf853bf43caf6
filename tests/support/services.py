"""Services for child processes that misbehave on request."""

import ctypes
import os
import subprocess
import sys
import time

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.ingest.reader_process import Reader


class Toy:
    def __init__(self, cancelled, greeting="hello"):
        if greeting == "refuse":
            raise InvalidInput("cannot start")
        self.greeting = greeting

    def forget_the_parent(self):
        """Take back what the child has asked of Linux."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(1, 0)

    def greet(self, name):
        print("noise on standard output")
        return f"{self.greeting} {name}"

    def count(self):
        for number in range(10**9):
            time.sleep(0.01)
            yield number

    def fail(self):
        raise KeyError("oops")

    def crash(self):
        os.abort()

    def run_python(self, code):
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr

    def hang(self):
        time.sleep(600)


class UnreliableReader(Reader):
    def read(self, name, *more):
        if name.startswith("hangs"):
            time.sleep(600)
        if name.startswith("crashes"):
            os.abort()
        return super().read(name, *more)
