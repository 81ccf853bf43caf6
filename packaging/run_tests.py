"""Set up this checkout if need be, and run the tests. Any arguments go to pytest."""

import os
import sys

import environment

if __name__ == "__main__":
    environment.prepare(tests=True)
    os.chdir(environment.ROOT)
    environment.hand_over("-m", "pytest", *sys.argv[1:])
