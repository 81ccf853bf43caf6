"""The most that one document may be. A file beyond a limit is refused, by name, before the work is done."""

MAX_FILE_BYTES = 500_000_000
MAX_MAILBOX_BYTES = 20_000_000_000
"""A large mailbox is taken in as several documents."""
MAX_CHARACTERS = 120_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 250_000_000
MAX_EXPANDED_BYTES = 2_000_000_000
"""For a zipped format and all that is nested in it, together."""
MAX_XML_BYTES = 300_000_000
MAX_MEMBERS = 250_000
MAX_NESTING = 5
"""Of archives and attachments."""
MAX_DEPTH = 400
"""Of markup. In HTML, tags that only change the type do not count."""
PATIENCE_SECONDS = 120.0
"""How long a parser may stay on one page, or on one file that has no pages."""
