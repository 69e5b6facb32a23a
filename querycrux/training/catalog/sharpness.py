"""Fits the category classifier's confidence on titles that it has not seen."""

import random
from collections.abc import Sequence

import numpy as np

from querycrux.base.kernels import Ints
from querycrux.base.roles import PRODUCT
from querycrux.catalog.categories import Classifier
from querycrux.catalog.terms import Lexicon
from querycrux.catalog.voting import AFTER, MOST_LISTED
from querycrux.result import SURE
from querycrux.text.normalize import normalize
from querycrux.text.tokens import tokenize
from querycrux.training.catalog.placed import Placed

_SHARPNESSES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
_MOST_OTHER_WORDS = 4
_RIGHT = 0.95  # sure answers claim from 0.9 to 1


def fit_sharpness(classifier: Classifier, titles: Sequence[Placed], lexicon: Lexicon, seed: int) -> float:
    """The greatest sharpness at which sure answers are right as often as they claim.

    In a shop whose categories overlap, queries made from its titles are often misplaced, and confidence falls to match.
    """
    queries, truths = _queries(classifier, titles, lexicon, random.Random(seed))
    ends = classifier.arrays["tree"][AFTER]
    for sharpness in _SHARPNESSES:
        answers = _answers(Classifier(classifier.nodes, classifier.arrays, sharpness), queries)
        first, is_sure = answers[:, 2], answers[:, 3] >= 1000 * SURE
        right = ((first <= truths) & (truths < ends[first]))[is_sure]
        # One standard error is forgiven, so that a few titles cannot blunt a small shop's answers.
        if right.sum() >= _RIGHT * len(right) - (_RIGHT * (1 - _RIGHT) * len(right)) ** 0.5:
            break
    print(f"Of {len(queries)} queries made from titles, {len(right)} get a sure category, {right.sum()} rightly.")
    return sharpness


def _queries(
    classifier: Classifier, titles: Sequence[Placed], lexicon: Lexicon, chance: random.Random
) -> tuple[list[tuple[str, str]], Ints]:
    """For each title, a few of its words and a product that it names, with its category.

    A title also names what its product is for, holds or comes with. A shopper would ask by none of those, so only
    products that could be in the category are used.
    """
    texts = [normalize(title.text) for title in titles]
    covers = lexicon.tag(texts)
    named = [(at, start, end) for at, cover in enumerate(covers) for start, end, label in cover if label == PRODUCT]
    answers = _answers(classifier, [("", texts[at][start:end]) for at, start, end in named])
    queries = {}
    for (at, start, end), answer in zip(named, answers, strict=True):
        if at not in queries and titles[at].category in answer[2 : 2 + 2 * answer[1] : 2]:
            rest = f"{texts[at][:start]} {texts[at][end:]}"
            words = rest.split() if rest.isascii() else [texts[at][a:b] for a, b, _ in covers[at] if a != start]
            others = chance.sample(words, min(len(words), chance.randint(0, _MOST_OTHER_WORDS)))
            queries[at] = " ".join([*others, ""]), texts[at][start:end]
    return list(queries.values()), np.array([titles[at].category for at in queries], np.int64)


def _answers(classifier: Classifier, queries: Sequence[tuple[str, str]]) -> Ints:
    """Each query is its other words, then its product."""
    texts = ["".join(query) for query in queries]
    asks = [number for at, text in enumerate(texts) for number in (at, len(queries[at][0]), len(text), 0)]
    return np.array(classifier(tokenize(texts), asks), np.int64).reshape(-1, 2 + 2 * MOST_LISTED)
