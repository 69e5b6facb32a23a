"""Turns each mark into a span of the text as given, with the value that the shop has for it."""

from querycrux.base.roles import ALSO, WANTED
from querycrux.catalog.terms import Lexicon
from querycrux.result import Span
from querycrux.steps.batch import Batch, Stored

_MOST_REMEMBERED = 20_000
Linked = tuple[str, str | None, bool, tuple[str, ...]]  # a span's value, id, known and spellings


class _Links(dict[tuple[str, str], Linked]):
    """By label and words. It fills itself in as they are met."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def __missing__(self, key: tuple[str, str]) -> Linked:
        label, words = key[0], key[1].lower().split()
        value, own_id, known = self.lexicon.meaning(label, "".join(words)) or (" ".join(words), None, False)
        spellings = self.lexicon.spellings.get(label, {}).get(value, (value,)) if known else ()
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        linked = self[key] = value, own_id, known, tuple(spellings)
        return linked


class Link:
    def __init__(self, stored: Stored) -> None:
        self._lexicon, self._links = stored.lexicon, _Links(stored.lexicon)

    def __call__(self, batch: Batch) -> None:
        links, new = self._links, tuple.__new__  # `Span(...)` takes twice as long
        batch.spans = []
        for text, normalized, marks in zip(batch.texts, batch.normalized, batch.marks, strict=True):
            spans = []
            for start, end, label, role, score in marks:
                value, own_id, known, cells = links[label, normalized[start:end]]
                role = WANTED if role == ALSO else role
                spans.append(new(Span, (label, text[start:end], start, end, value, role, score, own_id, known, cells)))
            batch.spans.append(spans)
        for at, values in batch.values.items():
            spans = batch.spans[at]
            for place, mark in enumerate(batch.marks[at]):
                name = "".join(batch.normalized[at][mark.start : mark.end].lower().split())
                if mark in values and not self._lexicon.meaning(mark.label, name):
                    spans[place] = spans[place]._replace(value=values[mark])
        for at, alignment in batch.alignments.items():
            text, spans = batch.texts[at], batch.spans[at]
            for place, span in enumerate(spans):
                start, end = alignment.original(span.start, span.end)
                spans[place] = new(Span, (span.label, text[start:end], start, end, *span[4:]))
