"""What people click after a query with several products, which tells the one that they wanted."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.base.roles import PRODUCT
from querycrux.base.workers import Workers
from querycrux.catalog.terms import Lexicon
from querycrux.text.normalize import normalize, squeeze
from querycrux.training.data.store import CACHE, LIBRARY, cached, digest, forget_all_but
from querycrux.training.data.traffic import ROWS, merged

ClickMap = dict[tuple[str, ...], str]
LEAST_CLICKS, LEAST_AGREEMENT = 3, 0.7
MOST_VOTES = 5  # for one query in one log, however often it was clicked
MOST_HELD_OUT = 20_000
VOTES = CACHE / "clicks"
_VOTES = pa.schema({"products": pa.string(), "clicked": pa.string(), "count": pa.float64()})
_NO_PRODUCTS = pa.schema({"id": pa.string(), "title": pa.string()}).empty_table()
_APART = "\x1f"  # between the names of a query's products


def read_clicks(
    shards: Sequence[Path], lexicon: Lexicon, workers: Workers, products: pa.Table = _NO_PRODUCTS
) -> tuple[ClickMap, pa.Table]:
    """The map, and the clicks of a tenth of the queries, which the gate checks candidates against.

    `products` has the catalogue's ids and titles, for the logs that give a click as an id.
    """
    basis = digest(
        lexicon.terms, lexicon.meanings, products.to_pydict(), LIBRARY / "catalog", LIBRARY / "text", Path(__file__)
    )
    folders = [VOTES / digest(basis, shard) for shard in shards]
    new = {folder: shard for folder, shard in zip(folders, shards, strict=True) if not folder.exists()}
    clicks = (with_titles(pq.read_table(shard, filters=pc.field("click") != ""), products) for shard in new.values())
    for folder, tables in zip(new, workers.map(partial(count_votes, lexicon), clicks), strict=True):
        cached(folder, partial(_write, *tables))
    forget_all_but(VOTES, folders)
    votes, held_out = (
        [schema.empty_table(), *(pq.ParquetFile(folder / name).read() for folder in folders)]
        for schema, name in ((_VOTES, "votes.parquet"), (ROWS, "held_out.parquet"))
    )
    return map_clicks(merged(votes, ["products", "clicked"])), _commonest(merged(held_out, ["key", "click"]))


def with_titles(clicks: pa.Table, products: pa.Table) -> pa.Table:
    """Each click that is a product's id, as that product's title."""
    rows = pc.index_in(clicks["click"], products["id"])
    clicked = pc.unique(rows.drop_null())
    titles = pa.array(map(normalize, products["title"].take(clicked).to_pylist()), pa.string())
    named = pc.coalesce(titles.take(pc.index_in(rows, clicked)), clicks["click"])
    return clicks.set_column(clicks.column_names.index("click"), "click", named)


def count_votes(lexicon: Lexicon, clicks: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The clicks on each of a query's several products, and the clicks that are held out instead."""
    held_out = clicks["key"].to_numpy() % 10 == 0
    learned = clicks.filter(~held_out)
    votes: defaultdict[tuple[str, str], float] = defaultdict(float)
    for batch in pa.table([learned["text"], learned["click"], _capped(learned)], ["text", "click", "votes"]).to_batches(
        10_000
    ):
        texts, titles, counts = batch.to_pydict().values()
        for text, cover, title, title_cover, count in zip(
            texts, lexicon.tag(texts), titles, lexicon.tag(titles), counts, strict=True
        ):
            if len(names := set(_products(text, cover, lexicon))) > 1:
                clicked = [name for name in _products(title, title_cover, lexicon) if name in names]
                # A title that names two of them, like "strap for watch", doesn't say which it is.
                if len(set(clicked)) == 1 or (clicked and ">" in title):
                    votes[_APART.join(sorted(names)), clicked[-1]] += count
    rows = pa.array([(*vote, count) for vote, count in votes.items()], pa.struct(_VOTES))
    return pa.Table.from_struct_array(rows), _commonest(clicks.filter(held_out))


def map_clicks(votes: pa.Table) -> ClickMap:
    """From a query's several products to the one that people go on to click."""
    totals = votes.group_by("products").aggregate([("count", "sum")])
    enough = votes.filter(pc.field("count") >= LEAST_CLICKS).join(totals, "products")
    agreed = enough.filter(pc.field("count") >= pc.field("count_sum") * LEAST_AGREEMENT)
    return {tuple(row["products"].split(_APART)): row["clicked"] for row in agreed.to_pylist()}


def product_name(written: str, lexicon: Lexicon) -> str:
    """Its canonical value."""
    return (lexicon.meaning(PRODUCT, name := squeeze(written)) or [name])[0]


def _products(text: str, cover: list[tuple[int, int, str]], lexicon: Lexicon) -> list[str]:
    return [product_name(text[start:end], lexicon) for start, end, label in cover if label == PRODUCT]


def _capped(clicks: pa.Table) -> np.ndarray:
    """Each row's votes: its count, scaled down so that its query has no more than MOST_VOTES."""
    counts, queries = clicks["count"].to_numpy(), np.unique(clicks["key"].to_numpy(), return_inverse=True)[1]
    totals = np.bincount(queries, counts)[queries]
    # In 1/1024ths, whose sums are exact in any order.
    return np.floor(counts * MOST_VOTES / np.maximum(totals, MOST_VOTES) * 1024) / 1024


def _commonest(clicks: pa.Table) -> pa.Table:
    return clicks.take(pc.sort_indices(clicks, [("count", "descending")])[:MOST_HELD_OUT])


def _write(votes: pa.Table, held_out: pa.Table, folder: Path) -> None:
    pq.write_table(votes, folder / "votes.parquet")
    pq.write_table(held_out, folder / "held_out.parquet")
