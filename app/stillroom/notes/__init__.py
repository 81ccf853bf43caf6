"""What a user keeps of their reading: highlights, notes, saved answers and tags."""
