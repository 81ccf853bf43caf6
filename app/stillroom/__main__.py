"""Run the command line as `python -m stillroom`."""

from stillroom.cli.main import main

main()
