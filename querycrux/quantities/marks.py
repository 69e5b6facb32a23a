"""Makes room among the tagger's marks for a budget, a size or a sort order."""

from querycrux.base.examples import Mark
from querycrux.catalog.terms import Lexicon
from querycrux.result import SURE
from querycrux.steps.batch import Batch
from querycrux.text.normalize import squeeze


def is_overridden(batch: Batch, at: int, mark: Mark) -> bool:
    override = batch.overrides.get(at)
    return bool(override and any(mark.start < end and start < mark.end for start, end in override.stretches))


def is_taken(batch: Batch, at: int, mark: Mark) -> bool:
    """An override has the last word, and an unsure number gives way to a central product that is surer."""
    central = batch.centrals[at]
    is_outranked = central and mark.score < SURE and mark.score < central.score and central.overlaps(mark)
    return bool(is_outranked) or is_overridden(batch, at, mark)


def put(batch: Batch, at: int, mark: Mark, lexicon: Lexicon) -> None:
    clear(batch, at, mark, lexicon)
    batch.marks[at] = sorted([*batch.marks[at], mark])


def clear(batch: Batch, at: int, stretch: Mark, lexicon: Lexicon) -> None:
    """Drops the marks that overlap a stretch, but keeps the rest of one where that is a known term."""
    if any(map(stretch.overlaps, batch.marks[at])):
        kept = {mark: _rest(batch.normalized[at], mark, stretch, lexicon) for mark in batch.marks[at]}
        batch.marks[at] = [mark for mark in kept.values() if mark]
        central = batch.centrals[at]
        batch.centrals[at] = central and kept[central]


def _rest(text: str, mark: Mark, stretch: Mark, lexicon: Lexicon) -> Mark | None:
    if not mark.overlaps(stretch):
        return mark
    for start, end in ((stretch.end, mark.end), (mark.start, stretch.start)):
        if (term := text[start:end].strip()) and lexicon.meaning(mark.label, squeeze(term)):
            start = text.index(term, start)
            return mark._replace(start=start, end=start + len(term))
    return None
