"""What the shop sells: its terms, categories and spellings, and max-match tagging with them."""
