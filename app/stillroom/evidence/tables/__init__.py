"""Questions about all the rows of a table."""
