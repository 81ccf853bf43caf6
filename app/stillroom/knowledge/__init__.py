"""Sources and their documents: taking them in, indexing them and searching them."""
