"""Makes room among the tagger's marks for a budget, a size or a sort order."""

from bisect import bisect_left, bisect_right, insort
from operator import attrgetter

from querycrux.base.examples import Mark
from querycrux.catalog.terms import Lexicon
from querycrux.result import SURE
from querycrux.steps.batch import Batch
from querycrux.text.normalize import squeeze

_START, _END = attrgetter("start"), attrgetter("end")


def overlapping(marks: list[Mark], start: int, end: int) -> slice:
    """Where the marks that overlap a stretch are, among marks in text order."""
    return slice(bisect_right(marks, start, key=_END), bisect_left(marks, end, key=_START))


def is_taken(batch: Batch, at: int, mark: Mark) -> bool:
    """An override has the last word, and an unsure number gives way to a central product that is surer."""
    central, override = batch.centrals[at], batch.overrides.get(at)
    if override and any(mark.start < end and start < mark.end for start, end in override.stretches):
        return True
    return bool(central and mark.score < SURE and mark.score < central.score and central.overlaps(mark))


def put(batch: Batch, at: int, mark: Mark, lexicon: Lexicon) -> None:
    clear(batch, at, mark, lexicon)
    insort(batch.marks[at], mark)


def clear(batch: Batch, at: int, stretch: Mark, lexicon: Lexicon) -> None:
    """Drops the marks that overlap a stretch, but keeps the rest of one where that is a known term."""
    marks, central = batch.marks[at], batch.centrals[at]
    if overlapped := marks[place := overlapping(marks, stretch.start, stretch.end)]:
        kept = {mark: _rest(batch.normalized[at], mark, stretch, lexicon) for mark in overlapped}
        marks[place] = filter(None, kept.values())
        batch.centrals[at] = central and kept.get(central, central)


def _rest(text: str, mark: Mark, stretch: Mark, lexicon: Lexicon) -> Mark | None:
    for start, end in ((stretch.end, mark.end), (mark.start, stretch.start)):
        if (term := text[start:end].strip()) and lexicon.meaning(mark.label, squeeze(term)):
            start = text.index(term, start)
            return mark._replace(start=start, end=start + len(term))
    return None
