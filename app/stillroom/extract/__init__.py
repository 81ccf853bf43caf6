"""Read files into blocks of text. One module for each format; all of them run in a child process."""
