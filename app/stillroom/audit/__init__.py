"""The permanent record of who did what."""
