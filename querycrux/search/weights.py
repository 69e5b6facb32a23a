"""One set of weights for every shop. `make benchmark NAME=ranking_weights` fits them on judged searches."""

from typing import NamedTuple


class Weights(NamedTuple):
    # These multiply the engine's own score for a word.
    score: float
    score_short: float
    score_head: float
    score_rare: float
    score_headship: float
    score_central: float
    score_focus: float
    score_number: float
    # These are points for holding a word.
    word: float
    word_short: float
    word_rare: float
    word_head: float
    word_aside: float
    word_attribute: float
    word_central: float
    word_number: float
    word_focus: float
    word_brand: float
    synonym: float
    synonym_head: float
    # These are points for a boost.
    pair: float
    pair_head: float
    pair_near: float
    pair_number: float
    unit: float
    company: float
    rival: float
    category: float
    # These need descriptions.
    product: float
    product_any: float
    product_parsed: float
    kindred: float
    exact: float
    exact_number: float
    about: float
    about_head: float


# Each weight for keywords, and for a request in sentences.
_FITTED = {
    "score": (0.65, 0.54),
    "score_short": (1.52, 0.61),
    "score_head": (0.31, 1.01),
    "score_rare": (0.31, 1.26),
    "score_headship": (1.07, 1.56),
    "score_central": (0, 0.49),
    "score_focus": (0.14, 1.04),
    "score_number": (0.26, 0),
    "word": (2.32, 0.36),
    "word_short": (6.23, 0.64),
    "word_rare": (4.77, 2.47),
    "word_head": (0, 1.66),
    "word_aside": (0, -0.62),
    "word_attribute": (5.06, 0.18),
    "word_central": (0, 1.51),
    "word_number": (2.11, 0.55),
    "word_focus": (5.31, 0.82),
    "word_brand": (4.06, 1.19),
    "synonym": (42.01, 2.94),
    "synonym_head": (27.24, 0.14),
    "pair": (3.59, 2.43),
    "pair_head": (0.92, 1.58),
    "pair_near": (1.86, 1.87),
    "pair_number": (3.48, 1.86),
    "unit": (6.56, 4.88),
    "company": (1.04, 0.32),
    "rival": (-1.96, -2.17),
    "category": (8.75, 8.75),
    "product": (1.59, 0),
    "product_any": (0, 1.05),
    "product_parsed": (0.44, 0.45),
    "kindred": (0.52, 0),
    "exact": (4.29, 0),
    "exact_number": (3.08, 0.76),
    "about": (9.3, 9.3),
    "about_head": (1.78, 1.78),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
