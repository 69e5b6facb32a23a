from pathlib import Path

import pyarrow.parquet as pq

from querycrux.attention.judge import ATTENTION
from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, read_domain, run
from querycrux.tagging.columns import Columns
from querycrux.training.data.store import read_vectors
from querycrux.training.params import Params


def train_intent(params: Params, out: Path) -> None:
    settings, domain = params.train_intent, read_domain()
    if not domain.is_shop:
        return
    from querycrux.training.network.export import export  # torch is slow to import
    from querycrux.training.network.fitting import train_attention

    pairs = pq.read_table(OUT / "pairs/pairs.parquet")
    columns = Columns.load(settings.features, Lexicon.load(OUT / "match"), OUT / "embed", OUT / "train_crf")
    words = read_vectors(OUT / "embed/vectors.parquet")
    model, embeddings = train_attention(pairs, columns, domain.labels, words, settings, params.seed)
    export(model, embeddings.as_bytes(), out, ATTENTION)


if __name__ == "__main__":
    run(train_intent)
