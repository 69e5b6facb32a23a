from pathlib import Path

import pyarrow.parquet as pq

from querycrux.model import load
from querycrux.search.vocabulary import write_vocabulary
from querycrux.stages import OUT, read_domain, run
from querycrux.training.data.store import read_terms
from querycrux.training.params import Params
from querycrux.training.ranking.learning import learn_vocabulary, parsed_titles


def rank(params: Params, out: Path) -> None:
    titles = pq.read_table(OUT / "ingest/products.parquet", columns=["title"])["title"].to_pylist()
    if read_domain().is_shop and any(titles):
        listed = [word for term in read_terms(OUT / "ingest/terms.parquet") for word in term.text.lower().split()]
        parsed = parsed_titles(load(OUT / "calibrate", overrides=False), titles)
        write_vocabulary(out, learn_vocabulary(parsed, listed, params.catalog.encoder))


if __name__ == "__main__":
    run(rank)
