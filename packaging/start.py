"""Set up this checkout if need be, and open Stillroom. Any arguments go to its command line."""

import sys

import environment

if __name__ == "__main__":
    environment.prepare()
    environment.hand_over("-m", "stillroom", *sys.argv[1:])
