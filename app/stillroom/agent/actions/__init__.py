"""Choose the tools that a request needs, and call them."""
