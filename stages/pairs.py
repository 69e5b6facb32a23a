from pathlib import Path

import pyarrow.parquet as pq

from querycrux.base.examples import LOG
from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, read_domain, run
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import CRF_FILE, Crf
from querycrux.tagging.tagger import Tagger
from querycrux.training.data.labels import with_items
from querycrux.training.data.store import read_examples, read_terms
from querycrux.training.data.swapping import Swapper, bare_terms
from querycrux.training.network.pairs import build_pairs
from querycrux.training.params import Params


def pairs(params: Params, out: Path) -> None:
    settings, declared, domain = params.pairs, params.train_crf.features, read_domain()
    if not domain.is_shop:
        return
    rows, terms = read_examples(OUT / "teach/rows.parquet"), read_terms(OUT / "ingest/terms.parquet")
    rows = [with_items(row, params.language) for row in rows]
    labelled = [row for row in rows if row.source != LOG]
    swapper = Swapper(rows, terms, params.language, params.seed + 1)
    rows += swapper.variants(labelled, settings)
    rows += bare_terms(terms, domain, params.seed)
    columns = Columns.load(declared, Lexicon.load(OUT / "match"), OUT / "embed", OUT / "train_crf")
    tagger = Tagger(columns, Crf.load(OUT / "train_crf" / CRF_FILE), declared)
    pq.write_table(build_pairs(rows, tagger, declared, params.seed), out / "pairs.parquet")


if __name__ == "__main__":
    run(pairs)
