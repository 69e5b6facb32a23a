"""What is learned from the catalogue: its terms, categories and spellings."""
