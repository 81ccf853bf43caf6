"""Small models that turn text into vectors, or rank it."""
