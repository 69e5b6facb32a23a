"""The CRF proposes spans. In a domain without products, the likeliest of them are the answer."""

from typing import Any

import numpy as np

from querycrux.attention.decision import CENTRAL_RANK
from querycrux.base.compiling import kernel
from querycrux.base.examples import Mark
from querycrux.base.kernels import Floats, Ints
from querycrux.base.roles import ROLES
from querycrux.steps.batch import Batch, Stored
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT, likeliest, pooled
from querycrux.tagging.part_numbers import without_cuts
from querycrux.tagging.tagger import Tagger
from querycrux.text.tokens import END, START


class Tag:
    def __init__(self, stored: Stored) -> None:
        self.tagger = Tagger.load(stored.folder, stored.manifest["features"], stored.lexicon)
        self._is_shop, self._keeps_part_numbers = stored.manifest["is_shop"], stored.manifest["keeps_part_numbers"]

    def __call__(self, batch: Batch) -> None:
        proposals = self.tagger.propose(batch.normalized)
        proposals = proposals.capped() if self._is_shop else proposals
        batch.proposals = without_cuts(proposals) if self._keeps_part_numbers else proposals
        if batch.explanations:
            self._explain(batch, batch.explanations)

    def _explain(self, batch: Batch, explanations: list[dict[str, Any]]) -> None:
        tokens, labels = batch.proposals.batch.tokens, self.tagger.crf.labels
        for at, explanation in enumerate(explanations):
            alignment = batch.alignments.get(at)
            ranges = [alignment.original(*token) if alignment else token for token in tokens.ranges(at)]
            explanation.update(tokens=ranges, candidates=[])
        for (at, first, after, label), chance in zip(*(part.tolist() for part in batch.proposals[2:]), strict=True):
            ranges, offset = explanations[at]["tokens"], tokens.bounds[at]
            start, end = ranges[first - offset][0], ranges[after - 1 - offset][1]
            place = {"text": batch.texts[at][start:end], "start": start, "end": end}
            explanations[at]["candidates"].append(place | {"label": labels[label], "crf": round(chance, 3)})


class KeepLikeliest:
    def __init__(self, stored: Stored) -> None:
        self._manifest = stored.manifest

    def __call__(self, batch: Batch) -> None:
        _, _, spans, probabilities = batch.proposals
        keep_marks(batch, self._manifest, pooled(spans, probabilities), probabilities, np.zeros(len(spans), np.int64))


def keep_marks(batch: Batch, manifest: dict[str, Any], ranks: Floats, confidences: Floats, roles: Ints) -> None:
    """Fills in the marks: the proposed spans whose rank reaches the threshold, and that overlap no higher one."""
    table, spans, labels = batch.proposals.batch.tokens.table, batch.proposals.spans, manifest["labels"]
    rows = _rows(table, spans, manifest["threshold"], ranks, confidences, roles)
    marks, new = batch.marks, tuple.__new__  # twice as fast as the constructor
    for at, start, end, label, role, percent, is_central in rows.tolist():
        marks[at].append(mark := new(Mark, (start, end, labels[label], ROLES[role], percent / 100)))
        if is_central:
            batch.centrals[at] = mark


@kernel
def _rows(table: Ints, spans: Ints, threshold: float, ranks: Floats, confidences: Floats, roles: Ints) -> Ints:
    kept = likeliest(spans, ranks, threshold)
    rows = np.empty((len(kept), 7), np.int64)
    for at, span in enumerate(kept):
        row = rows[at]
        row[0], row[1], row[2] = spans[span, TEXT], table[spans[span, FIRST], START], table[spans[span, AFTER] - 1, END]
        row[3], row[4] = spans[span, LABEL], roles[span]
        row[5], row[6] = int(100 * confidences[span] + 0.5), ranks[span] == CENTRAL_RANK
    return rows
