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
    usual: float
    company_sure: float
    rival: float
    category: float
    # These need descriptions.
    product: float
    product_synonym: float
    product_any: float
    product_parsed: float
    product_both: float
    kindred_near: float
    kindred: float
    usual_head: float
    fits: float
    exact: float
    exact_number: float
    about: float
    about_head: float


# Each weight for keywords, and for a request in sentences.
_FITTED = {
    "score": (0.46, 0.54),
    "score_short": (1.75, 0.57),
    "score_head": (0.22, 1.18),
    "score_rare": (0, 1.44),
    "score_headship": (1.72, 1.69),
    "score_central": (0, 0.41),
    "score_focus": (0, 1.13),
    "score_number": (0.57, 0),
    "word": (2.52, 0.26),
    "word_short": (7.15, 0.52),
    "word_rare": (4.38, 2.91),
    "word_head": (0, 1.5),
    "word_aside": (0, -1.02),
    "word_attribute": (4.55, 0),
    "word_central": (0, 1.65),
    "word_number": (1.49, 0.64),
    "word_focus": (4.36, 0.43),
    "word_brand": (3.88, 1.37),
    "synonym": (45.54, 3.64),
    "synonym_head": (24.24, 0),
    "pair": (3.85, 3.02),
    "pair_head": (0, 1.21),
    "pair_near": (1.84, 2.19),
    "pair_number": (3.31, 1.66),
    "unit": (6.67, 6.32),
    "company": (0.39, 0.1),
    "usual": (0.15, 0),
    "company_sure": (1.23, 0),
    "rival": (-2.58, -1.89),
    "category": (9.54, 9.54),
    "product": (0, 0),
    "product_synonym": (1.37, 0),
    "product_any": (0, 0.57),
    "product_parsed": (0, 1.19),
    "product_both": (0.87, 0),
    "kindred_near": (0, 0),
    "kindred": (0.09, 0),
    "usual_head": (0, 0.25),
    "fits": (0, 0),
    "exact": (4.05, 0),
    "exact_number": (2.6, 0.43),
    "about": (11.7, 11.7),
    "about_head": (1.58, 1.58),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
