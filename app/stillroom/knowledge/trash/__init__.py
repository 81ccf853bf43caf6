"""Whatever Stillroom replaces or removes by itself is kept for a while, unsearched."""
