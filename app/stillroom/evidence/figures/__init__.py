"""Figures from the cells of tables and from prose, and what code works out from them."""
