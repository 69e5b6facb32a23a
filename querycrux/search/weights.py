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
    "score": (1, 1),
    "score_short": (0, 0),
    "score_head": (0.4, 0.4),
    "score_central": (0, 0),
    "score_aside": (0, 0),
    "score_option": (0, 0),
    "score_focus": (0, 0),
    "score_number": (0, 0),
    "score_han": (1, 1),
    "word": (1, 0),
    "word_short": (5, 1),
    "word_rare": (5, 0),
    "word_aside": (-3, 0),
    "word_attribute": (0, 0),
    "word_central": (0, 0),
    "word_number": (0, 0),
    "word_focus": (0, 0),
    "word_brand": (0, 0),
    "synonym": (16, 1),
    "synonym_head": (0, 0),
    "han": (1, 1),
    "han_rare": (2, 2),
    "han_central": (0, 0),
    "pair": (4, 4),
    "pair_head": (0, 0),
    "pair_near": (0, 0),
    "pair_number": (3, 3),
    "unit": (2, 2),
    "company": (1, 1),
    "company_sure": (1, 1),
    "rival": (-2, -2),
    "attribute": (2, 2),
    "category": (3, 3),
    "product": (2, 2),
    "product_any": (1, 1),
    "product_parsed": (0, 0),
    "product_han": (0, 0),
    "kindred": (1, 1),
    "kindred_near": (0, 0),
    "named": (0, 0),
    "fits": (0, 0),
    "exact": (3, 0),
    "exact_number": (0, 0),
    "about": (0, 0),
    "measure": (2, 2),
    "price": (3, 3),
}
KEYWORDS, SENTENCES = (Weights(**{name: both[kind] for name, both in _FITTED.items()}) for kind in range(2))
LEVELS = 4  # the steps from keywords to sentences
BLENDS = [
    Weights(*(low + (high - low) * level / LEVELS for low, high in zip(KEYWORDS, SENTENCES, strict=True)))
    for level in range(LEVELS + 1)
]
