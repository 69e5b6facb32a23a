"""How to weigh the CRF against the network, and what their scores mean, fitted on held-out rows."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from querycrux.attention.decision import IS_CENTRAL, IS_RIGHT, IS_VALID, UNCALIBRATED, decide, log_odds
from querycrux.attention.judge import CENTRAL, VALID
from querycrux.base.examples import OTHER_PRODUCTS, STARTER, Example, Mark
from querycrux.base.kernels import Floats
from querycrux.base.roles import PRODUCT
from querycrux.evaluation.scoring import names_central
from querycrux.model import Model
from querycrux.steps.choose import Choose
from querycrux.steps.tag import Tag
from querycrux.tagging.crf import LABEL, TEXT
from querycrux.text.tokens import END, START

PRIOR = 3.0  # the pull towards UNCALIBRATED, which is all that a handful of rows leaves
CAUTION = 0.4  # in log odds: few rows fit the confidence, and a wrong hard filter costs more than a missed one
STARTER_WEIGHT = 0.4  # beside the shop's own rows, whose difficulty is what confidence must reflect


def fit_calibration(model: Model, rows: Sequence[Example]) -> Floats:
    calibration = UNCALIBRATED.copy()
    proposals = model.step(Tag).tagger.propose([row.text for row in rows])
    table, spans, proposed = proposals.batch.tokens.table, proposals.spans, proposals.probabilities
    if not len(spans):
        return calibration
    labels = model.domain.labels
    logits, product, texts = model.step(Choose).judge(proposals), model.domain.labels.index(PRODUCT), spans[:, TEXT]
    weights = np.array([STARTER_WEIGHT if row.source == STARTER else 1.0 for row in rows])
    weights /= weights.max()
    marks = [Mark(table[first, START], table[after - 1, END], labels[label]) for _, first, after, label in spans]
    pairs = [(rows[text], mark) for text, mark in zip(texts, marks, strict=True)]

    is_product = spans[:, LABEL] == product
    is_central = np.array([mark in row.centrals for row, mark in pairs])
    evidence = np.stack([logits[: len(spans), CENTRAL] - logits[len(spans) + texts, CENTRAL], np.log(proposed)], 1)
    wants_none = np.array([not row.centrals for row in rows])
    calibration[IS_CENTRAL] = _fit(
        IS_CENTRAL, evidence[is_product], texts[is_product], is_central[is_product], wants_none, weights
    )

    judged = np.array([(OTHER_PRODUCTS if m.label == PRODUCT else m.label) not in row.unlabelled for row, m in pairs])
    is_valid = np.array([any(mark[:3] == gold[:3] for gold in row.marks) for row, mark in pairs])
    evidence = np.stack([logits[: len(spans), VALID], [log_odds(p) for p in proposed]], 1)
    calibration[IS_VALID] = fit_yes_or_no(IS_VALID, evidence[judged], is_valid[judged], weights[texts[judged]])

    centrals, heads, shares, *_ = decide(proposals, logits, product, calibration, brevity=0.0)
    answered = np.flatnonzero(centrals >= 0)
    is_right = np.array([names_central(rows[text], *marks[centrals[text]][:2]) for text in answered.tolist()], bool)
    evidence = np.array([[log_odds(heads[text]), log_odds(shares[centrals[text]])] for text in answered]).reshape(-1, 2)
    calibration[IS_RIGHT] = fit_yes_or_no(IS_RIGHT, evidence, is_right, weights[answered])
    calibration[IS_RIGHT, -1] -= CAUTION
    return calibration


def fit_yes_or_no(question: int, evidence: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _fit(question, evidence, np.arange(len(truth)), truth, ~truth, weights)


def _fit(
    question: int, evidence: np.ndarray, groups: np.ndarray, right: np.ndarray, none: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The weights that make likeliest each group's right candidates, or its "none", whose odds are 1."""
    answerable = none | (np.bincount(groups, right, len(none)) > 0)

    def loss(trial: np.ndarray) -> float:
        odds = np.exp(np.clip(evidence @ trial[:2] + trial[2], -60, 60))
        good, every = np.bincount(groups, odds * right, len(none)) + none, np.bincount(groups, odds, len(none)) + 1
        surprise = -np.log(good[answerable] / every[answerable]) @ weights[answerable]
        return surprise + PRIOR * ((trial - UNCALIBRATED[question]) ** 2 @ [1, 1, 0.1])

    bounds = [(0, None), (0, None), (None, None)]
    return minimize(loss, UNCALIBRATED[question].astype(float), bounds=bounds).x.round(3)
