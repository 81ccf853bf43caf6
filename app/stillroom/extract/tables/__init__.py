"""Tables: their headers, their lines of text, the values of their cells, and their totals."""
