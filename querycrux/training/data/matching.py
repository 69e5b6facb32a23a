"""The training sample of the logs, with the labels that the lexicon and the clicks give it."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.base.batching import batched
from querycrux.base.roles import OTHER, PRODUCT, WANTED
from querycrux.catalog.terms import Lexicon
from querycrux.training.data.clicks import ClickMap, product_name
from querycrux.training.data.sampling import spread
from querycrux.training.data.store import log_table
from querycrux.training.data.traffic import ROWS, summed
from querycrux.training.params import Match

_SHARDS_AT_ONCE = 200


def sample_logs(shards: Sequence[Path], params: Match) -> pa.Table:
    """Drawn without replacement, by traffic and recency. Any prefix of the result is a fair sample too."""
    totals = ROWS.empty_table().select(["key", "count", "day"])
    for some in batched(shards, _SHARDS_AT_ONCE):
        totals = summed([totals, pq.read_table(some, columns=totals.column_names)], ["key"])
    keys, counts, days = (column.to_numpy() for column in totals.columns)
    ages = np.where(days > 0, days.max(initial=0) - days, 0)
    log_weights = 0.5 * np.log(counts) - np.log(2) * ages / params.half_life_days
    places = pa.table({"place": np.log(-np.log(spread(keys))) - log_weights, "key": keys})
    drawn = totals.take(pc.bottom_k_unstable(places, params.sample, places.column_names)) if len(keys) else totals
    # Only the drawn queries' texts are kept, so memory grows with the distinct queries by a few numbers each.
    texts = ROWS.empty_table().select(["key", "text"])
    for some in batched(shards, _SHARDS_AT_ONCE):
        found = pq.read_table(some, columns=texts.column_names, filters=pc.field("key").isin(drawn["key"]))
        texts = summed([texts, found], ["key"])
    return drawn.set_column(0, "text", texts["text"].take(pc.index_in(drawn["key"], texts["key"])))


def tag_logs(lexicon: Lexicon, click_map: ClickMap, texts: list[str]) -> pa.Table:
    """A product is marked as wanted where it is the only one, or where the clicks say so."""
    rows, starts, ends, label_ids = lexicon.cover(texts).T
    labels, roles = np.array(lexicon.labels, object)[label_ids], np.full(len(rows), WANTED, object)
    products = np.flatnonzero(labels == PRODUCT)
    rivals = products[np.bincount(rows[products])[rows[products]] > 1]
    places = np.stack([rows[rivals], rivals, starts[rivals], ends[rivals]], 1)
    for row, marks in groupby(places.tolist(), itemgetter(0)):
        names = {mark: product_name(texts[row][start:end], lexicon) for _, mark, start, end in marks}
        if len(distinct := tuple(sorted(set(names.values())))) > 1:
            for mark, name in names.items():
                roles[mark] = WANTED if name == click_map.get(distinct) else OTHER
    return log_table(texts, rows, [starts, ends, labels, roles, np.ones(len(rows), np.float32)])
