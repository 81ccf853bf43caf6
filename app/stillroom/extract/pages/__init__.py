"""PDFs and pictures, whose structure has to be worked out from where the text stands."""
