"""The training sample of the logs, with the labels that the lexicon and the clicks give it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.batching import batched
from querycrux.examples import LOG, Example, Mark
from querycrux.lexicon.terms import Lexicon
from querycrux.roles import OTHER, WANTED
from querycrux.training.clicks import ClickMap, products_in
from querycrux.training.params import Match
from querycrux.training.sampling import spread
from querycrux.training.store import examples_table
from querycrux.training.traffic import ROWS, merged

_SHARDS_AT_ONCE = 200


def sample_logs(shards: Sequence[Path], params: Match) -> pa.Table:
    """Drawn without replacement, by traffic and recency. Any prefix of the result is a fair sample too."""
    totals = ROWS.empty_table().select(["key", "count", "day"])
    for some in batched(shards, _SHARDS_AT_ONCE):
        totals = merged([totals, pq.read_table(some, columns=totals.column_names)], ["key"])
    keys, counts, days = (column.to_numpy() for column in totals.columns)
    ages = np.where(days > 0, days.max(initial=0) - days, 0)
    log_weights = 0.5 * np.log(counts) - np.log(2) * ages / params.half_life_days
    drawn = totals.take(np.argsort(np.log(-np.log(spread(keys))) - log_weights, kind="stable")[: params.sample])
    # Only the drawn queries' texts are kept, so memory grows with the distinct queries by a few numbers each.
    texts = ROWS.empty_table().select(["key", "text"])
    for some in batched(shards, _SHARDS_AT_ONCE):
        found = pq.read_table(some, columns=texts.column_names, filters=pc.field("key").isin(drawn["key"]))
        texts = merged([texts, found], ["key"])
    return drawn.set_column(0, "text", texts["text"].take(pc.index_in(drawn["key"], texts["key"])))


def tag_logs(lexicon: Lexicon, click_map: ClickMap, texts: list[str]) -> pa.Table:
    """A product is marked as wanted where it is the only one, or where the clicks say so."""
    examples = []
    for text, cover in zip(texts, lexicon.tag(texts), strict=True):
        products = products_in(text, cover, lexicon)
        names = tuple(sorted(set(products.values())))
        wanted = names[0] if len(names) == 1 else click_map.get(names)
        marks = tuple(
            Mark(start, end, label, WANTED if products.get(start, wanted) == wanted else OTHER)
            for start, end, label in cover
        )
        examples.append(Example(text, marks, LOG))
    return examples_table(examples)
