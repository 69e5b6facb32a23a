"""The attention model judges the proposed spans, gives each a role, and picks the central product."""

import numpy as np

from querycrux.attention.decision import decide
from querycrux.attention.judge import Judge
from querycrux.base.examples import Mark
from querycrux.base.kernels import Floats
from querycrux.base.roles import ALSO, BRAND, MODEL, OTHER, PRODUCT, REFUSED, WANTED
from querycrux.result import SURE
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.items import Items
from querycrux.steps.refusals import Refusals
from querycrux.steps.tag import keep_marks
from querycrux.tagging.crf import TEXT

LIKELY = 0.7


class Choose:
    def __init__(self, stored: Stored) -> None:
        self._manifest, self.judge = stored.manifest, Judge(stored.folder, stored.manifest["features"]["intent"])
        self._items, self._refusals = Items(stored.manifest["language"]), Refusals(stored.manifest["language"])
        calibration = np.array(stored.manifest["calibration"], np.float32)
        self._settings = stored.manifest["labels"].index(PRODUCT), calibration, float(stored.manifest["brevity"])

    def __call__(self, batch: Batch) -> None:
        for explanation in batch.explanations or ():
            explanation["no_product"] = 1.0
        if not len(batch.proposals.spans):
            return
        attention: dict[int, Floats] | None = {} if batch.explanations else None
        decision = decide(batch.proposals, self.judge(batch.proposals, attention), *self._settings)
        keep_marks(batch, self._manifest, decision.ranks, decision.confidences, decision.roles)
        for at, (marks, central) in enumerate(zip(batch.marks, batch.centrals, strict=True)):
            if len(marks) > bool(central):
                batch.marks[at] = self._settled(batch.normalized[at], marks, central)
        if batch.explanations and attention:
            candidates = (candidate for explanation in batch.explanations for candidate in explanation["candidates"])
            for span, candidate in enumerate(candidates):
                candidate["central"] = round(float(decision.shares[span]), 3)
                candidate["attention"] = attention[span].astype(float).round(3).tolist()
            believed = np.bincount(batch.proposals.spans[:, TEXT], decision.shares, len(batch.texts))
            for explanation, share in zip(batch.explanations, believed.tolist(), strict=True):
                explanation["no_product"] = round(1 - share, 3)

    def _settled(self, text: str, marks: list[Mark], central: Mark | None) -> list[Mark]:
        """The network judges each span by itself, so some roles are checked against the rest of the query."""
        _, _, labels, roles, _ = zip(*marks, strict=True)
        if central and MODEL in labels:
            doubt_devices(marks, central)
        if central and ALSO in roles:
            marks = self._items.settled(text, marks, central)
        return self._refusals.settled(text, marks) if REFUSED in roles else marks


def doubt_devices(marks: list[Mark], central: Mark) -> None:
    """An unsure model before the product is taken as a device to fit, and so is an unsure brand before such a model.

    The two mistakes aren't equal: a needless `fits` only boosts, and a phone's brand as a filter hides its cases.
    """
    for at in range(len(marks) - 2, -1, -1):
        mark, following = marks[at], marks[at + 1]
        touches = following.start <= mark.end + 1
        if mark.label == MODEL:
            is_device = mark.score < LIKELY and mark.start < central.start
        else:
            before_device = following.label == MODEL and following.role == OTHER and touches
            is_device = before_device and mark.label == BRAND and mark.score < SURE
        if is_device and mark.role == WANTED:
            marks[at] = mark._replace(role=OTHER, score=min(mark.score, 0.5))
        elif (mark.label, mark.role, following.label, following.role) == (BRAND, OTHER, MODEL, WANTED) and touches:
            marks[at] = mark._replace(role=WANTED, score=min(mark.score, 0.5))  # the product's own model is its brand's
