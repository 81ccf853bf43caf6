"""Chats and answers as files."""
