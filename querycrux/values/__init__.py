"""Reading budgets, dates and counts by rule."""
