"""The most that one document may be. A file beyond a limit is refused, by name, before the work is done."""

MAX_FILE_BYTES = 500_000_000
MAX_CHARACTERS = 50_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 250_000_000
MAX_EXPANDED_BYTES = 2_000_000_000
"""For a zipped format and all that is nested in it, together."""
MAX_XML_BYTES = 300_000_000
MAX_MEMBERS = 100_000
MAX_NESTING = 5
"""Of archives and attachments."""
MAX_DEPTH = 400
"""Of markup."""
PATIENCE_SECONDS = 120.0
"""How long a parser may stay on one page, or on one file that has no pages."""
