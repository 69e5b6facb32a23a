from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from querycrux.base.batching import batched
from querycrux.base.workers import Workers
from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, run
from querycrux.training.data.clicks import read_clicks
from querycrux.training.data.drawing import sample_logs
from querycrux.training.data.matching import tag_logs
from querycrux.training.data.store import examples_table, read_terms, write_json
from querycrux.training.params import Params

SHARD_QUERIES = 50_000


def match(params: Params, out: Path) -> None:
    lexicon = Lexicon.of(read_terms(OUT / "ingest/terms.parquet"))
    shards = sorted(OUT.glob("ingest/logs/*.parquet"))
    sample = sample_logs(shards, params.match)
    products = pq.read_table(OUT / "ingest/products.parquet", columns=["id", "title"])
    with Workers() as workers:
        click_map, held_out_clicks = read_clicks(shards, lexicon, workers, products)
        tagged = workers.map(partial(tag_logs, lexicon, click_map), batched(sample["text"].to_pylist(), SHARD_QUERIES))
        pq.write_table(pa.concat_tables([examples_table([]), *tagged]), out / "logs.parquet")
    lexicon.save(out)
    pq.write_table(sample, out / "traffic.parquet")
    pq.write_table(held_out_clicks, out / "held_out_clicks.parquet")
    write_json(out / "clicks.json", [{"products": names, "central": name} for names, name in sorted(click_map.items())])


if __name__ == "__main__":
    run(match)
