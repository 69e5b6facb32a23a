"""What the gate tries the two models on, gathered from a project."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from querycrux.evaluation.gate import Evidence
from querycrux.training.data.store import read_examples

COMPARED_QUERIES = 20_000


def gather(project: Path) -> Evidence:
    def first_rows(name: str, *columns: str) -> list[tuple]:
        table: pa.Table = pq.read_table(project / f"out/match/{name}.parquet", columns=list(columns))
        return list(zip(*table[:COMPARED_QUERIES].to_pydict().values(), strict=True))

    traffic, clicks = first_rows("traffic", "text", "count"), first_rows("held_out_clicks", "text", "click", "count")
    return Evidence(read_examples(project / "out/ingest/test.parquet"), dict(traffic), clicks)
