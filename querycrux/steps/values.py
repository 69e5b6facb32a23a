"""Reads the counts, digits and dates that a domain declares for its labels."""

from datetime import date
from itertools import islice

from querycrux.base.examples import Mark
from querycrux.languages import slot_rules_of
from querycrux.quantities.amounts import MOST_AMOUNTS, lowered
from querycrux.steps.batch import Batch, Stored

KINDS = COUNT, NIGHTS, DIGITS, DATE, END_DATE = "count", "nights", "digits", "date", "end_date"
_LONGEST = 100


class ReadValues:
    def __init__(self, stored: Stored) -> None:
        self._kinds: dict[str, str] = stored.manifest["values"]
        if self._kinds:
            self._rules = slot_rules_of(stored.manifest["language"])
        self._label_of = {kind: label for label, kind in sorted(self._kinds.items(), reverse=True)}

    def __call__(self, batch: Batch) -> None:
        for at, marks in enumerate(batch.marks if self._kinds else ()):
            if any(mark.label in self._kinds for mark in marks):
                text = lowered(batch.normalized[at])
                if at not in batch.overrides:
                    marks = batch.marks[at] = self._with_parties_joined(text, self._with_ranges_parted(text, marks))
                batch.values[at] = self._values(text, marks, batch.today)

    def _values(self, text: str, marks: list[Mark], today: date | None) -> dict[Mark, str | int]:
        rules, values = self._rules, dict[Mark, str | int]()
        readers = {COUNT: rules.number, NIGHTS: rules.nights, DIGITS: rules.digits}
        starts: list[tuple[Mark, date | None]] = []
        # An end is counted from the start that was named before it, or else from the first, so it is read last.
        valued = [mark for mark in marks if mark.label in self._kinds][:MOST_AMOUNTS]
        for mark in sorted(valued, key=lambda mark: self._kinds[mark.label] == END_DATE):
            kind, written = self._kinds[mark.label], " ".join(text[mark.start : mark.end].split())
            if len(written) > _LONGEST:
                continue
            value: str | int | None
            if kind in readers:
                value = readers[kind](written)
            else:
                known = [(start, day) for start, day in starts if day and kind == END_DATE]
                after = next((day for start, day in reversed(known) if start < mark), known[0][1] if known else None)
                day = rules.date(self._completed(text, mark, written), today, after)
                starts += [(mark, day)] * (kind == DATE)
                value = day.isoformat() if day else None
            if value is not None:
                values[mark] = value
        return values

    def _completed(self, text: str, mark: Mark, written: str) -> str:
        """The first day of 7-9号 lacks the word that makes it a day."""
        found = written.isdigit() and self._rules.day_range.match(text, mark.start)
        return written + found["last"].lstrip("0123456789")[-1:] if found else written

    def _with_ranges_parted(self, text: str, marks: list[Mark]) -> list[Mark]:
        """A range of days has a start and an end, however the tagger cut it."""
        if not (DATE in self._label_of and END_DATE in self._label_of):
            return marks
        for found in islice(self._rules.day_range.finditer(text), MOST_AMOUNTS):
            whole = Mark(*found.span(), "")
            inside = [mark for mark in marks if mark.overlaps(whole)]
            kinds = [self._kinds.get(mark.label) for mark in inside]
            is_parted = kinds == [DATE, END_DATE] and inside[0].end <= found.end("first") <= inside[1].start
            if inside and set(kinds) <= {DATE, END_DATE} and not is_parted:
                _, _, label, role, score = inside[0]
                label = label if self._kinds[label] == DATE else self._label_of[DATE]
                first = Mark(min(whole.start, inside[0].start), found.end("first"), label, role, score)
                last = Mark(found.start("last"), max(whole.end, inside[-1].end), self._label_of[END_DATE], role, score)
                marks = sorted([first, last, *(mark for mark in marks if mark not in inside)])
        return marks

    def _with_parties_joined(self, text: str, marks: list[Mark]) -> list[Mark]:
        """Counts of one label with only "and" or "including" between them are one count."""
        joined: list[Mark] = []
        for mark in marks:
            last = joined[-1] if joined else None
            is_alike = last and self._kinds.get(mark.label) == COUNT and last[2:4] == mark[2:4]
            if last and is_alike and self._rules.addition.fullmatch(text, last.end, mark.start):
                joined[-1] = last._replace(end=mark.end, score=min(last.score, mark.score))
            else:
                joined.append(mark)
        return joined
