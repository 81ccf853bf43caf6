"""Tools for the files in the folders that a user has granted."""
