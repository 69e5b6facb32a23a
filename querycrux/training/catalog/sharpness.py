"""Fits the category classifier's confidence on titles that it has not seen."""

import random
import re
from collections.abc import Sequence

import numpy as np

from querycrux.base.roles import PRODUCT
from querycrux.catalog.categories import Classifier
from querycrux.catalog.terms import Lexicon
from querycrux.result import SURE
from querycrux.text.normalize import normalize
from querycrux.text.tokens import tokenize
from querycrux.training.catalog.categories import Placed

LEAST_TITLES = 100
_SHARPNESSES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
_CLAUSE_END = re.compile(r"[,|(]| - | (?:for|with) ", re.IGNORECASE)


def fit_sharpness(classifier: Classifier, titles: Sequence[Placed], lexicon: Lexicon, seed: int) -> float:
    """The greatest sharpness at which sure answers are right as often as they claim.

    The queries are made from the titles: the product that a title's first clause ends with, after some of its other
    words. In a shop whose categories overlap, they are often wrong, and confidence is lowered to match.
    """
    chance, queries, asks, truths = random.Random(seed), [], [], []
    clauses = [_CLAUSE_END.split(normalize(title.text))[0] for title in titles]
    for title, clause, cover in zip(titles, clauses, lexicon.tag(clauses), strict=True):
        if products := [(start, end) for start, end, label in cover if label == PRODUCT]:
            start, end = max(reversed(products), key=lambda span: 0 if clause.isascii() else span[1] - span[0])
            words = [clause[first:after] for first, after, _ in cover if after <= start or first >= end]
            words = clause[:start].split() if clause.isascii() else words
            before = " ".join([*chance.sample(words, min(len(words), chance.randint(0, 4))), ""])
            queries.append(before + clause[start:end])
            asks += len(truths), len(before), len(queries[-1]), 0
            truths.append(title.category)
    if not queries:
        return _SHARPNESSES[0]
    tokens, ends = tokenize(queries), classifier.arrays["tree"][:, 1]
    for sharpness in _SHARPNESSES:
        answers = np.array(Classifier(classifier.nodes, classifier.arrays, sharpness)(tokens, asks))
        first, is_sure = answers[:, 2], answers[:, 3] >= 1000 * SURE
        right = ((first <= truths) & (truths < ends[first]))[is_sure]
        print(
            f"At sharpness {sharpness}, {right.sum()} of {len(right)} sure answers are right, for {len(queries)} titles."
        )
        # One standard error is forgiven, so that a few titles cannot blunt a small shop's answers.
        if right.sum() >= SURE * len(right) - (SURE * (1 - SURE) * len(right)) ** 0.5:
            break
    return sharpness
