"""Normalising, cutting and masking text."""
