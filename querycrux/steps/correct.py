"""Mends each query's spelling, so that the later steps read what was meant."""

from collections.abc import Sequence
from importlib import import_module

from querycrux.catalog.spelling import SPELLING_FILE, Mend, Speller
from querycrux.steps.batch import Batch, Stored
from querycrux.text.normalize import Alignment


class Correct:
    def __init__(self, stored: Stored) -> None:
        self._speller: Speller | None = None
        if (stored.folder / SPELLING_FILE).exists():
            # Imported by name, so that a worker loads only its own language's libraries.
            language = import_module(f"querycrux.languages.{stored.manifest['language']}.spelling")
            self._speller = language.Speller(stored.folder)

    def __call__(self, batch: Batch) -> None:
        if self._speller:
            for at, mends in self._speller(batch.normalized).items():
                if at not in batch.overrides:
                    apply_mends(batch, at, mends)


def apply_mends(batch: Batch, at: int, mends: Sequence[Mend]) -> None:
    """Rewrites one query of the batch, and keeps the way back to its text as given."""
    text, normalized = batch.texts[at], batch.normalized[at]
    alignment = batch.alignments.get(at) or Alignment(range(len(text)), range(1, len(text) + 1))
    starts, ends = list(alignment.starts), list(alignment.ends)
    for start, end, mended in reversed(mends):
        first, last = alignment.original(start, end)
        # A ligature such as ㎏ is several letters here and one there, so half of it cannot be replaced.
        if (start and alignment.ends[start - 1] > first) or (
            end < len(alignment.starts) and alignment.starts[end] < last
        ):
            continue
        text, normalized = text[:first] + mended + text[last:], normalized[:start] + mended + normalized[end:]
        starts[start:end], ends[start:end] = [first] * len(mended), [last] * len(mended)
    if normalized != batch.normalized[at]:
        batch.corrected[at], batch.normalized[at], batch.alignments[at] = text, normalized, Alignment(starts, ends)
