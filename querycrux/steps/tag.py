"""The CRF proposes spans. In a domain without products, the likeliest of them are the answer."""

import numpy as np

from querycrux.base.examples import Mark
from querycrux.base.kernels import Floats, Ints
from querycrux.base.roles import ROLES
from querycrux.steps.batch import Batch, Stored
from querycrux.tagging.crf import likeliest, pooled
from querycrux.tagging.tagger import Proposals, Tagger
from querycrux.text.tokens import END, START


class Tag:
    def __init__(self, stored: Stored) -> None:
        self.tagger = Tagger.load(stored.folder, stored.manifest["features"], stored.lexicon)

    def __call__(self, batch: Batch) -> None:
        batch.proposals = self.tagger.propose(batch.normalized)


class KeepLikeliest:
    def __init__(self, stored: Stored) -> None:
        self._labels, self._threshold = stored.manifest["labels"], stored.manifest["threshold"]

    def __call__(self, batch: Batch) -> None:
        _, _, spans, probabilities = batch.proposals
        kept = likeliest(spans, pooled(spans, probabilities), self._threshold, len(batch.proposals.batch.columns))
        batch.marks = marks_of(batch.proposals, kept, self._labels, np.zeros(len(spans), np.int64), probabilities)


def marks_of(proposals: Proposals, kept: Ints, labels: list[str], roles: Ints, scores: Floats) -> list[list[Mark]]:
    bounds, table = proposals.batch.tokens
    marks: list[list[Mark]] = [[] for _ in range(len(bounds) - 1)]
    for (text, first, after, label), role, score in zip(
        proposals.spans[kept].tolist(), roles[kept].tolist(), scores[kept].tolist(), strict=True
    ):
        start, end = int(table[first, START]), int(table[after - 1, END])
        marks[text].append(Mark(start, end, labels[label], ROLES[role], round(score, 2)))
    return marks
