"""Hands each result what its search plan needs of the model."""

from querycrux.steps.batch import Batch, Stored


class Rank:
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None: ...
