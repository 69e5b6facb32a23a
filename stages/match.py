from pathlib import Path

import pyarrow.parquet as pq

from querycrux.lexicon.terms import Lexicon
from querycrux.stages import OUT, run
from querycrux.training.matching import map_clicks, sample_logs, split_clicks, tag_logs
from querycrux.training.params import Params
from querycrux.training.store import read_terms, write_examples, write_json


def match(params: Params, out: Path) -> None:
    lexicon = Lexicon.of(read_terms(OUT / "ingest/terms.parquet"))
    sample = sample_logs(pq.read_table(OUT / "ingest/logs.parquet"), params.match)
    clicks, held_out_clicks = split_clicks(pq.read_table(OUT / "ingest/clicks.parquet"))
    click_map = map_clicks(clicks, lexicon)
    lexicon.save(out)
    pq.write_table(sample, out / "traffic.parquet")
    pq.write_table(held_out_clicks, out / "held_out_clicks.parquet")
    write_examples(out / "logs.parquet", tag_logs(sample["text"].to_pylist(), lexicon, click_map))
    write_json(out / "clicks.json", [{"products": names, "central": name} for names, name in sorted(click_map.items())])


if __name__ == "__main__":
    run(match)
