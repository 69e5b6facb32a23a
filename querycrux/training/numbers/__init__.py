"""Learning what a number in a query is."""
