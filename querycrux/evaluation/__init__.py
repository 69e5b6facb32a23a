"""Scores, search quality, the gate and the report."""
