"""The labels that the lexicon and the clicks give the logs."""

from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa

from querycrux.base.roles import OTHER, PRODUCT, WANTED
from querycrux.catalog.terms import Lexicon
from querycrux.training.data.clicks import ClickMap, product_name
from querycrux.training.data.store import log_table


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
