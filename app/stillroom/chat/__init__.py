"""Conversations, and the turn that adds to one."""
