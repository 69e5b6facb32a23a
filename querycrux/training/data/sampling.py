"""Choices that depend on a text alone, so that new data leaves old choices as they were."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from querycrux.base.examples import LOG, Example
from querycrux.base.kernels import key_of
from querycrux.text.normalize import squeeze
from querycrux.text.tokens import split


def draw(normalized: str, purpose: str) -> int:
    """A 64-bit number that is the same for every spelling of one query."""
    return key_of(purpose + squeeze(normalized))


def spread(drawn: Any) -> Any:
    """A draw, or an array of them, as numbers spread evenly between 0 and 1."""
    return (drawn % 2**52 + 0.5) / 2**52


def stable_random(normalized: str, purpose: str) -> float:
    return spread(draw(normalized, purpose))


def within_budget(rows: Sequence[Example], log_tokens: int) -> list[Example]:
    """Every labelled row, and the first log rows."""
    logs = [row for row in rows if row.source == LOG]
    spent = accumulate(len(split(row.text)) for row in logs)
    return [row for row in rows if row.source != LOG] + logs[: sum(total <= log_tokens for total in spent)]
