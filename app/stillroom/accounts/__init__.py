"""Users, their passwords, and their backups."""
