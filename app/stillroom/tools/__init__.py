"""Tools, and the one gate that every call passes."""
