"""The one way out of this machine."""
