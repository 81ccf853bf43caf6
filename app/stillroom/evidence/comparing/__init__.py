"""What has changed from one document to another, clause by clause and row by row."""
