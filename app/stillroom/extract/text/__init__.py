"""Formats that are text in some encoding."""
