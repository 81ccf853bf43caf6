"""A store's chunks, and the indexes over them."""
