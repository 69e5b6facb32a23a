"""The texts that a speller learns from."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Term
from querycrux.text.normalize import normalize

ENOUGH_SEARCHES = 3  # what fewer hold may be private, and no query counts for more
_GENERAL_WORDS, _LEAST_GENERAL = 60_000, 0.08


class Sources(NamedTuple):
    """Normalised texts. The shop vouches for its terms and its catalogue, but not for what people type."""

    terms: list[str]
    products: list[str]  # those of the terms that name one
    catalog: list[str]
    typed: Mapping[str, int]  # each with its weight


def general_share(words: int) -> float:
    """The weight of the general language, beside so many words of the shop's own texts."""
    return max(_LEAST_GENERAL, _GENERAL_WORDS / (_GENERAL_WORDS + words))


def gather(terms: Sequence[Term], products: pa.Table, rows: Iterable[str], traffic: pa.Table) -> Sources:
    """`rows` are labelled rows and other running text, which count as one search each."""
    paths = {path for paths in products["categories"].to_pylist() for path in paths}
    catalog = dict.fromkeys(normalize(text) for text in (*products["title"].to_pylist(), *sorted(paths)) if text)
    typed = Counter(text for text in dict.fromkeys(rows) if text not in catalog)
    for text, count in zip(traffic["text"].to_pylist(), traffic["count"].to_pylist(), strict=True):
        typed[text] = max(typed[text], min(count, ENOUGH_SEARCHES))
    names = [normalize(term.text) for term in terms if term.label == PRODUCT]
    return Sources(list(dict.fromkeys(normalize(term.text) for term in terms)), names, list(catalog), typed)
