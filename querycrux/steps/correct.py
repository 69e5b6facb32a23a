"""Mends each query's spelling."""

from querycrux.steps.batch import Batch, Stored


class Correct:
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None: ...
