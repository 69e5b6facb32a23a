from pathlib import Path

import pyarrow.parquet as pq

from querycrux.stages import OUT, read_domain, run
from querycrux.stages.columns import read_columns
from querycrux.training.params import Params
from querycrux.training.store import read_vectors


def train_intent(params: Params, out: Path) -> None:
    settings, domain = params.train_intent, read_domain()
    if not domain.is_shop:
        return
    from querycrux.training.intent import Trainer  # torch is slow to import

    pairs = pq.read_table(OUT / "pairs/pairs.parquet")
    trainer = Trainer(pairs, read_columns(settings.features), domain.labels, settings, params.seed)
    trainer.train(*read_vectors(OUT / "embed/vectors.parquet")).export().save(out)


if __name__ == "__main__":
    run(train_intent)
