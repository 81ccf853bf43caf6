"""Recognise the text in a picture, offline."""
