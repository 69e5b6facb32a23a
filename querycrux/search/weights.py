"""One set of weights for every shop. `make benchmark NAME=ranking_weights` fits them on judged searches."""

from typing import NamedTuple


class Weights(NamedTuple):
    # These multiply the engine's own score for a word.
    score: float
    score_short: float
    score_head: float
    score_central: float
    score_aside: float
    score_option: float
    score_focus: float
    score_number: float
    score_han: float
    # These are points for holding a word.
    word: float
    word_short: float
    word_rare: float
    word_aside: float
    word_attribute: float
    word_central: float
    word_number: float
    word_focus: float
    word_brand: float
    synonym: float
    synonym_head: float
    han: float
    han_rare: float
    han_central: float
    # These are points for a boost.
    pair: float
    pair_head: float
    pair_near: float
    pair_number: float
    unit: float
    company: float
    company_sure: float
    rival: float
    attribute: float
    category: float
    # These need descriptions.
    product: float
    product_any: float
    product_parsed: float
    product_han: float
    kindred: float
    kindred_near: float
    named: float
    fits: float
    exact: float
    exact_number: float
    about: float
    measure: float
    price: float


# Each weight for keywords, and for a request in sentences.
_FITTED = {
    "score": (0.59, 1.01),
    "score_short": (2.03, 0.93),
    "score_head": (0.67, 1.54),
    "score_central": (0, 0.5),
    "score_aside": (0, 0),
    "score_option": (0, 0),
    "score_focus": (0, 1.66),
    "score_number": (0.43, 0),
    "score_han": (0.72, 0.65),
    "word": (2.24, 0.21),
    "word_short": (6.78, 0.04),
    "word_rare": (5.04, 3.77),
    "word_aside": (0, -0.29),
    "word_attribute": (5.46, 0),
    "word_central": (0, 1.74),
    "word_number": (1.55, 0.22),
    "word_focus": (4.41, 0),
    "word_brand": (4.34, 0.58),
    "synonym": (43.49, 0),
    "synonym_head": (29.56, 0),
    "han": (1.26, 1.24),
    "han_rare": (3.54, 1.91),
    "han_central": (3.68, 0.54),
    "pair": (4.18, 2.75),
    "pair_head": (0, 0.62),
    "pair_near": (1.88, 1.92),
    "pair_number": (2.77, 0.09),
    "unit": (4.97, 4.34),
    "company": (0.15, 0),
    "company_sure": (1, 0),
    "rival": (-2.49, -0.87),
    "attribute": (0.06, 0),
    "category": (0, 9.54),
    "product": (0.66, 0),
    "product_any": (0, 0.68),
    "product_parsed": (0.96, 0.85),
    "product_han": (1.09, 0),
    "kindred": (0, 0),
    "kindred_near": (0.5, 0),
    "named": (0, 0),
    "fits": (0, 0),
    "exact": (4.18, 0),
    "exact_number": (3.02, 0),
    "about": (0, 12.69),
    "measure": (0, 0),
    "price": (0, 0.7),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
