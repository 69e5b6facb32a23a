"""The texts that a speller learns from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa

from querycrux.catalog.terms import Term
from querycrux.text.normalize import normalize

ENOUGH_SEARCHES = 3  # what fewer hold may be private, and no query counts for more


class Sources(NamedTuple):
    """Normalised texts. The shop vouches for its terms and its catalogue, but not for what people type."""

    terms: list[str]
    catalog: list[str]
    typed: Mapping[str, int]  # each with its weight


def gather(terms: Iterable[Term], products: pa.Table, rows: Iterable[str], traffic: pa.Table) -> Sources:
    """`rows` are labelled rows and other running text, which count as one search each."""
    paths = {path for paths in products["categories"].to_pylist() for path in paths}
    catalog = dict.fromkeys(normalize(text) for text in (*products["title"].to_pylist(), *sorted(paths)) if text)
    typed = Counter(text for text in dict.fromkeys(rows) if text not in catalog)
    for text, count in zip(traffic["text"].to_pylist(), traffic["count"].to_pylist(), strict=True):
        typed[text] = max(typed[text], min(count, ENOUGH_SEARCHES))
    return Sources(list(dict.fromkeys(normalize(term.text) for term in terms)), list(catalog), typed)
