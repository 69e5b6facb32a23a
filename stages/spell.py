from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from querycrux.catalog.spelling import SPELLING_FILE
from querycrux.stages import OUT, read_domain, read_texts, run
from querycrux.training.catalog import spelling_en, spelling_zh
from querycrux.training.catalog.spelling import gather
from querycrux.training.data.store import read_terms
from querycrux.training.params import Params

LEARNERS = {"en": spelling_en.learn, "zh": spelling_zh.learn}


def spell(params: Params, out: Path) -> None:
    if read_domain().is_shop:
        sources = gather(
            read_terms(OUT / "ingest/terms.parquet"),
            pq.read_table(OUT / "ingest/products.parquet", columns=["title", "categories"]),
            read_texts("ingest/train", "ingest/corpus"),
            pq.read_table(OUT / "match/traffic.parquet"),
        )
        np.savez(out / SPELLING_FILE, allow_pickle=False, **LEARNERS[params.language](sources))


if __name__ == "__main__":
    run(spell)
