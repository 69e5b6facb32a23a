"""Sets aside the spaces and punctuation around each query, so that they cannot change its answer."""

from querycrux.steps.batch import Batch, Stored
from querycrux.text.normalize import Alignment, trimmed


class Trim:
    def __init__(self, stored: Stored) -> None:
        self._is_on = stored.manifest["trims"]  # a model is read as it was trained

    def __call__(self, batch: Batch) -> None:
        for at, text in enumerate(batch.normalized if self._is_on else ()):
            if text[:1].isalnum() and text[-1].isalnum():
                continue
            start, end = trimmed(text)
            batch.normalized[at] = text[start:end]
            if start:
                starts, ends = batch.alignments.get(at) or (range(len(text)), range(1, len(text) + 1))
                batch.alignments[at] = Alignment(starts[start:], ends[start:])
