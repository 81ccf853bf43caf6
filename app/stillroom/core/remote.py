"""How a model on the model server is told from one on this computer."""

REMOTE = "remote:"
"""It goes before the server's name for the model, wherever a model is chosen."""
