"""Predicts the shop's categories for each query."""

from querycrux.steps.batch import Batch, Stored


class Categorize:
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None: ...
