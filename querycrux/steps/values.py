"""Reads the counts, digits and dates that a domain declares for its labels."""

from querycrux.steps.batch import Batch, Stored
from querycrux.values.slots import resolve


class ReadValues:
    def __init__(self, stored: Stored) -> None:
        self._kinds = stored.manifest["values"]

    def __call__(self, batch: Batch) -> None:
        for at, marks in enumerate(batch.marks if self._kinds else ()):
            for mark in marks:
                kind, written = self._kinds.get(mark.label), batch.normalized[at][mark.start : mark.end]
                if kind and (value := resolve(kind, written, batch.today)) is not None:
                    batch.values.setdefault(at, {})[mark] = value
