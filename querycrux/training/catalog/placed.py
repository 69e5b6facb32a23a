"""The texts whose category is known: the catalogue's titles, and the queries that led to clicks."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.text.normalize import match_key
from querycrux.training.catalog.names import STEP, steps_of
from querycrux.training.catalog.tree import Tree
from querycrux.training.data.traffic import merged

_MOST_TITLES, _MOST_CLICKS = 200_000, 100_000
_LEAST_SEARCHES, _HEAVIEST = 3, 3.0


class Placed(NamedTuple):
    """A title or a query, with a category that it belongs to."""

    text: str
    category: int
    weight: float = 1.0


def placed_titles(tree: Tree, products: pa.Table, seed: int) -> list[Placed]:
    """One title of every category, then a second, and so on, so that any first part is a fair sample of them all."""
    order = np.random.default_rng(seed).permutation(len(tree.rows))
    order = order[pc.not_equal(products["title"], "").to_numpy()[tree.rows[order]]]
    order = order[np.argsort(tree.categories[order], kind="stable")]
    turns = np.arange(len(order)) - tree.categories[order].searchsorted(tree.categories[order])
    order = order[np.argsort(turns, kind="stable")][:_MOST_TITLES]
    titles = zip(products["title"].take(tree.rows[order]).to_pylist(), tree.categories[order].tolist(), strict=True)
    # A title that only repeats its category's name adds nothing to it.
    return [Placed(title, at) for title, at in dict.fromkeys(titles) if title.lower() != tree.steps[at][-1].lower()]


def placed_clicks(tree: Tree, products: pa.Table, shards: Iterable[Path]) -> list[Placed]:
    """Each query weighs about the same whatever its count, and shares that among the categories that were clicked."""
    tables = [pq.read_table(shard, filters=pc.field("click") != "") for shard in shards]
    if not sum(map(len, tables)):
        return []
    clicks = merged(tables, ["key", "click"])
    totals = clicks.group_by("key").aggregate([("count", "sum")])
    clicks = clicks.filter(clicks["key"].to_numpy() % 10 != 0).join(totals, "key")  # the gate checks on that tenth
    clicks = clicks.filter(pc.field("count_sum") >= _LEAST_SEARCHES)
    clicks = clicks.sort_by([("count", "descending"), ("key", "ascending"), ("click", "ascending")])[:_MOST_CLICKS]
    categories = _clicked_categories(tree, products, set(map(_key, clicks["click"].to_pylist())))
    weights: dict[tuple[str, int], float] = defaultdict(float)
    columns = clicks.select(["text", "click", "count", "count_sum"]).to_pydict().values()
    for text, click, count, total in zip(*columns, strict=True):
        for category in (found := categories.get(_key(click), ())):
            weights[text, category] += min(math.log(total), _HEAVIEST) * count / total / len(found)
    return [Placed(text, category, weight) for (text, category), weight in weights.items()]


def _key(click: str) -> str:
    return match_key(STEP.join(steps_of(click)))


def _clicked_categories(tree: Tree, products: pa.Table, clicks: set[str]) -> dict[str, list[int]]:
    """A click names a category by its path or name, or a product by its title or id."""
    found: dict[str, list[int]] = {}
    everywhere, stocked = list(range(len(tree))), tree.categories.tolist()
    for texts, categories in (
        ([node.path for node in tree.nodes], everywhere),
        ([steps[-1] for steps in tree.steps], everywhere),
        *((products[column].take(tree.rows).to_pylist(), stocked) for column in ("title", "id")),
    ):
        named: dict[str, dict[int, None]] = {}
        for key, category in zip(map(_key, texts), categories, strict=True):
            if key in clicks and key not in found:
                named.setdefault(key, {})[category] = None
        found |= {key: list(held) for key, held in named.items()}
    return found
