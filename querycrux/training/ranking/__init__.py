"""What the search plan learns from the catalogue."""
