"""All that knows a language, in one package for each."""
