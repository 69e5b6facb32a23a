"""All that knows Chinese."""
