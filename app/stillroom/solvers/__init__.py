"""A solver for each kind of question. It finds what the documents say, and changes nothing."""
