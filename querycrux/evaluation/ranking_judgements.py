"""Which products are right for which queries, as people judged them or as shoppers clicked."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.readers.catalog import Product
from querycrux.readers.files import Tally
from querycrux.readers.headers import with_columns
from querycrux.readers.logs import HEADERS as LOG_HEADERS
from querycrux.readers.tables import read_table
from querycrux.text.normalize import MAX_QUERY_LENGTH, match_key

Judgements = dict[str, dict[str, float]]  # each query's gains, by product id

HEADERS = {
    "query": ["query", "query text", "querytext", *LOG_HEADERS["query"]],
    "id": ["doc id", "docid", "product id", "document id", "item id", "sku", "商品id", "id"],
    "gain": ["gain", "rating", "grade", "relevance", "judgement", "judgment", "label", "score", "相关性"],
}
# The grades of Amazon's ESCI and Wayfair's WANDS.
_NAMED = {"exact": 1, "partial": 0.5, "substitute": 0.1, "complement": 0.01, "irrelevant": 0}
_NAMED |= {name[0]: gain for name, gain in _NAMED.items()}
MOST_CLICKED = 2000  # of a clicked category's products


def read_judgements(path: Path, columns: Mapping[str, str] = {}) -> Judgements:
    """A table of query, id and gain, such as Quepid's export. Several ratings of one product are averaged.

    A query with no relevant product is left out, as no ranking of it is better than another.
    """
    ratings: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, row in read_table(path, with_columns(HEADERS, columns), Tally()):
        query, product, gain = (row.get(field, "").strip() for field in HEADERS)
        if query and product and gain and len(query) <= MAX_QUERY_LENGTH:  # Quepid lists unrated products too
            ratings[query][product].append(_gain(gain, f"{path}, row {number}"))
    judgements = {
        query: {key: sum(some) / len(some) for key, some in rated.items()} for query, rated in ratings.items()
    }
    if not (judgements := {query: gains for query, gains in judgements.items() if any(gains.values())}):
        raise DataError(f"{path} rates no product above 0: it needs the columns query, id and gain")
    return judgements


def _gain(cell: str, where: str) -> float:
    try:
        gain = _NAMED[cell.lower()] if cell.lower() in _NAMED else float(cell)
    except ValueError:
        gain = math.nan
    if not math.isfinite(gain):
        raise DataError(f"{where}: the gain is no number")
    return max(gain, 0)


def click_judgements(clicks: Iterable[tuple[str, str, float]], products: Sequence[Product]) -> Judgements:
    """From each query, what was clicked (an id, a title or a category) and how often. Unknown things are left out."""
    named: dict[str, list[str]] = defaultdict(list)
    for product in products:
        paths = [name for path in product.categories for name in (path, path.rpartition(" > ")[2])]
        for name in {match_key(name) for name in (product.id, product.title, *paths)} - {""}:
            named[name].append(product.id or product.title)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for query, clicked, times in clicks:
        counts[query][match_key(clicked)] += times  # type: ignore[assignment]
    judgements: Judgements = defaultdict(dict)
    for query, clicked_names in counts.items():
        for name, times in clicked_names.items():
            for key in named.get(name, [])[:MOST_CLICKED] if times > 0 else ():
                judgements[query][key] = max(judgements[query].get(key, 0), click_gain(times))
    return dict(judgements)


def click_gain(times: float) -> float:
    """It grows slowly, since the first place on a page draws clicks whatever is in it."""
    return math.log2(1 + times)
