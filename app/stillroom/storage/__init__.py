"""Encrypted databases, their keys and their migrations."""
