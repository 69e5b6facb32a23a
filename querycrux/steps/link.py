"""Turns each mark into a span of the text as given, with the value that the shop has for it."""

from querycrux.base.roles import ALSO, WANTED
from querycrux.result import Span
from querycrux.steps.batch import Batch, Stored


class Link:
    def __init__(self, stored: Stored) -> None:
        self._lexicon = stored.lexicon

    def __call__(self, batch: Batch) -> None:
        batch.spans = []
        for at, (text, normalized, marks) in enumerate(zip(batch.texts, batch.normalized, batch.marks, strict=True)):
            alignment, values, spans = batch.alignments.get(at), batch.values.get(at, {}), []
            for mark in marks:
                start, end, label, role, confidence = mark
                words = normalized[start:end].lower().split()
                value, own_id, known = self._lexicon.meaning(label, "".join(words)) or (
                    values.get(mark, " ".join(words)),
                    None,
                    False,
                )
                if alignment:
                    start, end = alignment.original(start, end)
                role = WANTED if role == ALSO else role
                spans.append(Span(label, text[start:end], start, end, value, role, confidence, own_id, known))
            batch.spans.append(spans)
