"""What the gate tries the two models on, gathered from a project."""

import heapq
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from querycrux.evaluation.gate import Evidence
from querycrux.evaluation.ranking import Shelf
from querycrux.evaluation.ranking_judgements import Judgements, click_judgements, read_judgements
from querycrux.model import Model
from querycrux.readers.catalog import Product
from querycrux.readers.files import files_under
from querycrux.training.data.sampling import draw
from querycrux.training.data.store import read_examples

COMPARED_QUERIES, RANKED_QUERIES = 20_000, 2_000


def gather(project: Path, is_shop: bool) -> Evidence:
    def first_rows(name: str, *columns: str) -> list[tuple]:
        table = pq.read_table(project / f"out/match/{name}.parquet", columns=list(columns))
        return list(zip(*table[:COMPARED_QUERIES].to_pydict().values(), strict=True))

    traffic, clicks = first_rows("traffic", "text", "count"), first_rows("held_out_clicks", "text", "click", "count")
    rankings = _rankings(project, clicks) if is_shop else {}
    return Evidence(read_examples(project / "out/ingest/test.parquet"), dict(traffic), clicks, rankings)


def _rankings(project: Path, clicks: list[tuple]) -> dict[str, Callable[[Model], Sequence[float]]]:
    """Both models search the candidate's catalogue, since that is the one which the shop's engine holds now."""
    judged: Judgements = {}
    for file in files_under(project / "data/judgements"):
        for query, gains in read_judgements(file).items():
            judged[query] = judged.get(query, {}) | gains
    if not (judged or clicks) or not (products := _products(project / "out/ingest/products.parquet")):
        return {}
    sets = {"ndcg_judgements": _some(judged), "ndcg_clicks": _some(click_judgements(clicks, products))}
    every = {f"{name} {query}": gains for name, some in sets.items() for query, gains in some.items()}
    if not every:
        return {}
    shelf = Shelf.of(products, every)
    return {name: partial(shelf.ndcg, judgements=some) for name, some in sets.items() if some}


def _some(judgements: Judgements) -> Judgements:
    return dict(heapq.nsmallest(RANKED_QUERIES, judgements.items(), key=lambda item: draw(item[0], "gate")))


def _products(file: Path) -> list[Product]:
    return [
        Product(**row | {"attributes": [tuple(pair.values()) for pair in row["attributes"]]})
        for batch in pq.ParquetFile(file).iter_batches(10_000)
        for row in batch.to_pylist()
        if row["title"]
    ]
