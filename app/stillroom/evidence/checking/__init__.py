"""Whether the documents bear a statement out."""
