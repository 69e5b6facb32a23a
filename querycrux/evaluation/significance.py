"""Whether a difference between two models is more than chance."""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np

Z = 2.33  # a one-sided test at 1%, since the gate makes several
HEAVIEST = 5.0


def weight(count: float) -> float:
    """How much a query counts. A frequent one counts more, but none can outweigh a handful of others."""
    return min(1 + log(max(count, 1)), HEAVIEST)


def surely_falls(before: Sequence[float], after: Sequence[float], weights: Sequence[float] | None = None) -> bool:
    """A paired test on each row's score under two models. For scores of 0 and 1 it is McNemar's."""
    losses = np.subtract(before, after, dtype=float) * (1 if weights is None else np.asarray(weights))
    return bool(losses.sum() > Z * np.linalg.norm(losses))


def surely_exceeds(hits: Sequence[bool], weights: Sequence[float], limit: float) -> bool:
    """A score test of whether the weighted share of hits is above the limit."""
    excess = np.dot(hits, weights) - limit * sum(weights)
    return bool(limit < 1 and excess > Z * sqrt(limit * (1 - limit)) * np.linalg.norm(weights))
