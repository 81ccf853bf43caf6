"""Tools made from an HTTP request."""
