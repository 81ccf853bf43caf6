"""Each document's title, authors and year: corrected by hand, or exchanged with a reference manager."""
