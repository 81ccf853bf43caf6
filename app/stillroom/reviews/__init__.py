"""Reviews: many documents, many questions, and one table that a person verifies."""
