"""Run what users and models write, JavaScript and templates, in a child process with limits."""
