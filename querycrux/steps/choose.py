"""The attention model judges the proposed spans, gives each a role, and picks the central product."""

import numpy as np

from querycrux.attention.decision import CENTRAL_RANK, decide
from querycrux.attention.network import UNWATCHED, Network, kinds_of
from querycrux.base.kernels import Floats
from querycrux.base.roles import PRODUCT
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.tag import marks_of
from querycrux.tagging.crf import likeliest
from querycrux.tagging.features import Features
from querycrux.tagging.tagger import Proposals


class Choose:
    def __init__(self, stored: Stored) -> None:
        self._manifest, self._network = stored.manifest, Network.load(stored.folder)
        self.calibration = np.array(stored.manifest["calibration"], np.float32)
        self._features: Features | None = None

    def judge(self, proposals: Proposals, attention: Floats = UNWATCHED) -> Floats:
        batch, candidates = proposals.batch, kinds_of(proposals.spans, proposals.listed)
        self._features = self._features or Features(self._manifest["features"]["intent"], batch.names)
        return self._network.judge(batch.tokens.bounds, self._features(batch), candidates, attention)

    def __call__(self, batch: Batch) -> None:
        proposals, labels = batch.proposals, self._manifest["labels"]
        table, spans = proposals.batch.tokens.table, proposals.spans
        if not len(spans):
            batch.marks = [[] for _ in batch.texts]
            return
        evidence = table, proposals.listed, spans, proposals.probabilities, self.judge(proposals)
        ranks, scores, roles = decide(*evidence, labels.index(PRODUCT), self.calibration, self._manifest["brevity"])
        kept = likeliest(spans, ranks, self._manifest["threshold"], len(table))
        batch.marks = marks_of(proposals, kept, labels, roles, scores)
        is_central = iter((ranks[kept] == CENTRAL_RANK).tolist())
        for at, marks in enumerate(batch.marks):
            for mark in marks:
                if next(is_central):
                    batch.centrals[at] = mark
