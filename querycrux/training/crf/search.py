"""A cross-validated search over the CRF's L1 and L2 penalties, then over its templates."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from querycrux.base.examples import LOG, OWN, Example
from querycrux.evaluation.scoring import span_scores
from querycrux.training.crf.adaptation import train_adapted
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.data.sampling import stable_random

Trial = dict[str, Any]


def search(trainer: CrfTrainer, rows: Sequence[Example], threshold: float) -> tuple[CrfTrainer, list[Trial]]:
    """A trainer with the best settings, and every trial's score. Only training rows are used."""
    grid = trainer.params.search
    trials: list[Trial] = []
    if not grid.folds:
        return trainer, trials
    labelled = [row for row in rows if row.source != LOG]
    judged = [row for row in labelled if row.source == OWN] or labelled
    folds = [
        [row for row in judged if int(stable_random(row.text, "fold") * grid.folds) == fold]
        for fold in range(grid.folds)
    ]

    def changed(settings: Trial) -> CrfTrainer:
        return replace(trainer, params=trainer.params.model_copy(update=settings))

    def attempt(**settings: Any) -> Trial:
        candidate, marks = changed(settings), []
        for fold in filter(None, folds):
            held_out = set(fold)
            crf, _ = train_adapted(candidate, [row for row in labelled if row not in held_out])
            marks += candidate.tag(crf, [row.text for row in fold], threshold)
        gold = [
            replace(row, marks=tuple(m._replace(role="wanted") for m in row.marks)) for fold in folds for row in fold
        ]
        trials.append({"settings": settings, "span_f1": span_scores(gold, marks)["span_f1"]})
        return max(trials, key=lambda trial: trial["span_f1"])["settings"]

    for c1, c2 in product(grid.c1 or [trainer.params.c1], grid.c2 or [trainer.params.c2]):
        best = attempt(c1=c1, c2=c2, features=trainer.params.features)
    for template in grid.without:
        best = attempt(**best | {"features": [kept for kept in best["features"] if kept != template]})
    return changed(best), trials
