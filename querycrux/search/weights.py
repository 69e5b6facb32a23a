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
    "score": (0.61, 0.53),
    "score_short": (1.5, 0.62),
    "score_head": (0.29, 1.04),
    "score_rare": (0.16, 1.25),
    "score_headship": (1.09, 1.58),
    "score_central": (0, 0.48),
    "score_focus": (0.24, 1.05),
    "score_number": (0.4, 0),
    "word": (2.34, 0.36),
    "word_short": (6.32, 0.67),
    "word_rare": (4.41, 2.48),
    "word_head": (0, 1.68),
    "word_aside": (0, -0.69),
    "word_attribute": (3.97, 0.19),
    "word_central": (0.27, 1.5),
    "word_number": (1.88, 0.61),
    "word_focus": (5.61, 0.85),
    "word_brand": (3.65, 1.25),
    "synonym": (43.07, 2.56),
    "synonym_head": (26.59, 0.06),
    "pair": (3.6, 2.45),
    "pair_head": (0.9, 1.6),
    "pair_near": (1.8, 1.91),
    "pair_number": (3.6, 1.9),
    "unit": (7.17, 5.11),
    "company": (2.1, 0),
    "rival": (-1.42, -1.56),
    "rival_near": (-0.29, -0.87),
    "category": (8.73, 8.73),
    "product": (1.03, 0.1),
    "product_any": (0, 1.13),
    "product_parsed": (0.37, 0.42),
    "kindred": (1.19, 0),
    "exact": (4.13, 0),
    "exact_number": (3.32, 0.82),
    "about": (9.3, 9.3),
    "about_head": (1.85, 1.85),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
