"""A document's outline: its headings, its numbered clauses, and the terms that it defines."""
