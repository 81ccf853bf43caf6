"""Set up this checkout if need be, and run the tests. Any arguments go to pytest."""

import os
import subprocess
import sys

import environment
from steps import PYTHON, ROOT

if __name__ == "__main__":
    environment.prepare(tests=True)
    os.chdir(ROOT)
    if sys.argv[1:]:
        environment.hand_over("-m", "pytest", *sys.argv[1:])
    # A chat model takes every core, and crawls beside other work, so its tests run alone.
    passes = (("-m", "not model", "--numprocesses", "auto", "--maxprocesses", "4"), ("-m", "model"))
    statuses = [subprocess.call([PYTHON, "-P", "-m", "pytest", *words]) for words in passes]
    sys.exit(1 if any(statuses) else 0)
