"""Choices that depend on a text alone, so that new data leaves old choices as they were."""

from collections.abc import Sequence
from itertools import accumulate

from querycrux.examples import LOG, Example
from querycrux.kernels import key_of
from querycrux.text.normalize import squeeze
from querycrux.text.tokens import split


def lot(normalized: str, purpose: str) -> float:
    """A number between 0 and 1, spread evenly, and the same for every spelling of one query."""
    return (key_of(purpose + squeeze(normalized)) % 2**52 + 0.5) / 2**52


def within_budget(rows: Sequence[Example], log_tokens: int) -> list[Example]:
    """Every labelled row, and the first log rows."""
    logs = [row for row in rows if row.source == LOG]
    spent = accumulate(len(split(row.text)) for row in logs)
    return [row for row in rows if row.source != LOG] + logs[: sum(total <= log_tokens for total in spent)]
