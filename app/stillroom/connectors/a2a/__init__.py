"""Remote agents."""
