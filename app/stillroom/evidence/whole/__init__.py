"""Long reading: all of one document, or each of many."""
