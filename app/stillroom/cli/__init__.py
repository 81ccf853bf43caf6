"""The command line, a file for each group of commands. Heavy imports wait until a command runs."""
