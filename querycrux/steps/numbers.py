"""Reads the budgets, measures and sort order of a shop's query."""

import re

from querycrux.base.examples import Mark
from querycrux.base.roles import ALSO, PRICE, PRODUCT, WANTED
from querycrux.languages import wording_of
from querycrux.languages.units import SIZES
from querycrux.quantities.amounts import find_amounts, lowered
from querycrux.quantities.bounds import Limits, corrected, firmer, joined, limits_of
from querycrux.quantities.marks import clear, is_taken, overlapping, put
from querycrux.quantities.passage import Passage, passage_of
from querycrux.quantities.reader import Reader, Reading
from querycrux.result import SURE, Filters
from querycrux.steps.batch import Batch, Stored

SIZE = "size"
_SIZE_UNITS = {name for name, (base, _) in SIZES.items() if base in ("meter", "liter", "kilogram", "gigabyte")}
_BETWEEN_SIDES = re.compile(r"\.? ?(?:[x×*]|by) ?")


class ReadNumbers:
    def __init__(self, stored: Stored) -> None:
        manifest, self._lexicon = stored.manifest, stored.lexicon
        self._wording, self._reader = wording_of(manifest["language"]), Reader.load(stored.folder, manifest["language"])
        self._mends_sizes = SIZE in manifest["labels"] and manifest.get("mends_sizes", True)

    def __call__(self, batch: Batch) -> None:
        for at, override in batch.overrides.items():
            for mark in override.marks:
                if mark.label == PRICE and mark.role == WANTED:
                    self._read_given(batch, at, mark)
        wording, reader = self._wording, self._reader
        has_amount, has_order = wording.hint.search, wording.sort_hint.search
        for at, text in enumerate(map(lowered, batch.normalized)):
            if reader and has_amount(text):
                passage = passage_of(text, wording)
                found = [limits_of(passage.text, reading, wording) for reading in reader.read(passage.text)]
                if measures := [limits for limits in found if limits.unit]:
                    self._add_measures(batch, at, passage, measures)
                if len(measures) < len(found):
                    self._add_budgets(batch, at, passage, [limits for limits in found if not limits.unit])
            if has_order(text):
                self._add_order(batch, at, passage_of(text, wording))

    def _read_given(self, batch: Batch, at: int, mark: Mark) -> None:
        """An override has said that this is a budget, so only its value is read."""
        wording = self._wording
        text = passage_of(lowered(batch.normalized[at][mark.start : mark.end]), wording).text
        if found := [limits_of(text, Reading(amount, None, 1), wording) for amount in find_amounts(text, wording)]:
            limits = joined(text, found[0], found[-1], wording) or found[-1]
            batch.prices.setdefault(at, {})[mark] = Filters(limits.values)

    def _add_budgets(self, batch: Batch, at: int, passage: Passage, found: list[Limits]) -> None:
        text, wording, standing = passage.text, self._wording, list[Limits]()
        for limits in found:
            may_yield = limits.confidence < SURE or at in batch.overrides
            if may_yield and is_taken(batch, at, _mark(passage, limits, PRICE)):
                continue
            if not standing:
                standing.append(limits)
            elif replacement := corrected(text, standing[-1], limits, wording):
                standing[-1] = replacement
            elif _parts_items(batch.marks[at], *passage.in_query(standing[-1].end - 1, limits.start + 1)):
                standing.append(limits)
            else:
                standing[-1] = joined(text, standing[-1], limits, wording) or firmer(standing[-1], limits)
        for limits in standing:
            put(batch, at, price := _mark(passage, limits, PRICE), self._lexicon)
            batch.prices.setdefault(at, {})[price] = Filters(limits.values)

    def _add_measures(self, batch: Batch, at: int, passage: Passage, found: list[Limits]) -> None:
        standing, sizes = list[Limits](), list[Limits]()
        for limits in found:
            both = standing and joined(passage.text, standing[-1], limits, self._wording)
            if both and both.start == standing[-1].start:
                standing[-1] = both
            elif _is_wanted(batch, at, _mark(passage, limits, SIZE)):
                standing.append(limits)
        for limits in standing:
            measure = passage.offsets[limits.start], Filters({"unit": limits.unit, **limits.values})
            batch.measures.setdefault(at, []).append(measure)
            if sizes and _BETWEEN_SIDES.fullmatch(passage.text, sizes[-1].end, limits.start):  # 8 x 10 ft is one size
                sizes[-1] = sizes[-1]._replace(end=limits.end)
            elif self._mends_sizes:
                sizes.append(limits)
        for limits in sizes:
            self._mend_size(batch, at, _mark(passage, limits, SIZE), limits)

    def _mend_size(self, batch: Batch, at: int, size: Mark, limits: Limits) -> None:
        """A size covers its whole measure. One that the tagger missed, or took for a name, is marked if it is exact."""
        overlapped = batch.marks[at][overlapping(batch.marks[at], size.start, size.end)]
        own = [mark for mark in overlapped if mark.label == SIZE]
        if is_taken(batch, at, size):
            return
        if any(mark.start < size.start or size.end < mark.end for mark in overlapped if mark.label != SIZE):
            return
        if own:
            size = own[0]._replace(start=min(size.start, own[0].start), end=max(size.end, own[-1].end))
        if own or (limits.unit in _SIZE_UNITS and "value" in limits.values):
            put(batch, at, size, self._lexicon)

    def _add_order(self, batch: Batch, at: int, passage: Passage) -> None:
        wording, text = self._wording, passage.text
        for found in wording.sort.finditer(text):
            words, override = Mark(*passage.in_query(*found.span()), ""), batch.overrides.get(at)
            claimed = [*batch.prices.get(at, ()), *(override.marks if override else ())]  # 最贵三百 is a bound
            is_unwanted = wording.unwanted.search(text, max(0, found.start() - wording.reach), found.start())
            if found.lastgroup and not is_unwanted and not any(map(words.overlaps, claimed)):
                batch.sorts[at] = found.lastgroup, words.start, words.end
                clear(batch, at, words, self._lexicon)
                return


def _mark(passage: Passage, limits: Limits, label: str) -> Mark:
    return Mark(*passage.in_query(limits.start, limits.end), label, WANTED, round(100 * limits.confidence) / 100)


def _is_wanted(batch: Batch, at: int, measure: Mark) -> bool:
    """False for a size that the tagger is sure is refused, or another thing's."""
    marks = batch.marks[at][overlapping(batch.marks[at], measure.start, measure.end)]
    return not any(mark.label == SIZE and mark.role != WANTED and mark.score >= SURE for mark in marks)


def _parts_items(marks: list[Mark], start: int, end: int) -> bool:
    """Whether several products are wanted, and one of them is named between these offsets."""
    between = marks[overlapping(marks, start, end)]
    is_named = any(mark.label == PRODUCT and mark.role in (WANTED, ALSO) for mark in between)
    return is_named and any(mark.role == ALSO for mark in marks)
