"""What the numbers in a shop's query are: rules find and read them, and a classifier says what each one is."""
