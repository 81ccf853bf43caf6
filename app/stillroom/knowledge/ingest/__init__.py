"""The path of a file: found, taken in, queued, read, cut into chunks and embedded."""
