"""Keep a source in step with a folder. Stillroom only ever reads the user's files."""
