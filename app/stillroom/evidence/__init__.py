"""What a model is shown, and what in its answer the documents bear out."""
