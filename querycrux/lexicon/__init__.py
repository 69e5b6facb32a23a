"""Known terms and words, and max-match tagging with them."""
