"""Users' files, read as they are really saved."""
