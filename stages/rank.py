from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from querycrux.model import load
from querycrux.search.vocabulary import write_vocabulary
from querycrux.stages import OUT, read_domain, run
from querycrux.training.data.store import read_terms
from querycrux.training.params import Params
from querycrux.training.ranking.learning import learn_vocabulary, parsed_titles


def rank(params: Params, out: Path) -> None:
    products = pq.read_table(OUT / "ingest/products.parquet", columns=["title", "categories"])
    if read_domain().is_shop and len(products):
        titles = parsed_titles(load(OUT / "calibrate", overrides=False), products["title"].to_pylist())
        entries = learn_vocabulary(titles, read_terms(OUT / "ingest/terms.parquet"), params.catalog.encoder)
        write_vocabulary(out, entries, np.mean(products["categories"].combine_chunks().value_lengths().to_numpy() > 0))


if __name__ == "__main__":
    run(rank)
