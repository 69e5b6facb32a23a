"""From spans to what a search engine needs."""
