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
    rival_near: float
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
    "score": (0.23, 0.54),
    "score_short": (1.87, 0.56),
    "score_head": (0.44, 1.18),
    "score_rare": (0, 1.47),
    "score_headship": (2.13, 1.67),
    "score_central": (0, 0.43),
    "score_focus": (0, 1.14),
    "score_number": (0.58, 0),
    "word": (2.3, 0.25),
    "word_short": (7.17, 0.5),
    "word_rare": (3.53, 2.91),
    "word_head": (0, 1.53),
    "word_aside": (0, -0.94),
    "word_attribute": (6.98, 0),
    "word_central": (0, 1.66),
    "word_number": (3.18, 0.59),
    "word_focus": (3.46, 0.36),
    "word_brand": (5.98, 1.18),
    "synonym": (46.32, 3.14),
    "synonym_head": (23.19, 0),
    "pair": (3.61, 3.02),
    "pair_head": (0, 1.22),
    "pair_near": (2.17, 2.19),
    "pair_number": (3.33, 1.69),
    "unit": (6.49, 7),
    "company": (0.01, 0.15),
    "rival": (-3.47, -2.24),
    "rival_near": (0, 0),
    "category": (9.54, 9.54),
    "product": (2, 0),
    "product_any": (0, 0.94),
    "product_parsed": (0, 0.39),
    "kindred": (0, 0),
    "exact": (4.53, 0),
    "exact_number": (2.58, 0.14),
    "about": (12.24, 12.24),
    "about_head": (1.59, 1.59),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
