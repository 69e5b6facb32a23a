"""Measurements on the trained benchmark projects. Each module has a `run`, and prints its table."""
