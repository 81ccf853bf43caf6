"""Find passages, lines and documents."""
