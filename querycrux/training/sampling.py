"""Choices that depend on a text alone, so that new data leaves old choices as they were."""

from querycrux.kernels import key_of
from querycrux.text.normalize import squeeze


def lot(normalized: str, purpose: str) -> float:
    """A number between 0 and 1, spread evenly, and the same for every spelling of one query."""
    return (key_of(purpose + squeeze(normalized)) % 2**52 + 0.5) / 2**52
