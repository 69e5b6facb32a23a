from pathlib import Path

import pyarrow.parquet as pq

from querycrux.stages import OUT, read_domain, run
from querycrux.training.catalog.classifier import train_classifier
from querycrux.training.data.store import read_examples, read_terms
from querycrux.training.params import Params


def categorize(params: Params, out: Path) -> None:
    if not read_domain().is_shop:
        return
    classifier = train_classifier(
        pq.read_table(OUT / "ingest/products.parquet", columns=["id", "title", "categories", "category_id"]),
        read_terms(OUT / "ingest/taxonomy.parquet"),
        read_terms(OUT / "ingest/terms.parquet"),
        read_examples(OUT / "ingest/train.parquet"),
        sorted(OUT.glob("ingest/logs/*.parquet")),
        params.catalog.encoder,
        params.seed,
    )
    if classifier:
        classifier.save(out)


if __name__ == "__main__":
    run(categorize)
