from pathlib import Path

from querycrux.examples import LOG
from querycrux.stages import OUT, read_domain, run
from querycrux.stages.columns import read_columns
from querycrux.training import crf
from querycrux.training.params import Params
from querycrux.training.store import read_examples, read_terms
from querycrux.training.swapping import Swapper, bare_terms


def train_crf(params: Params, out: Path) -> None:
    settings, domain = params.train_crf, read_domain()
    taught, terms = read_examples(OUT / "teach/rows.parquet"), read_terms(OUT / "ingest/terms.parquet")
    labelled = [row for row in taught if row.source != LOG]
    rows = crf.within_budget(taught, settings.log_tokens)
    rows += Swapper(taught, terms, params.language, params.seed).variants(labelled, settings.swaps, 0.9, 0)
    rows += bare_terms(terms, domain, params.seed) if domain.is_shop or not labelled else []
    fitted = crf.fit(rows, read_columns(settings.features), domain.labels, settings, params.seed)
    crf.export(fitted, domain.labels, settings.scheme).save(out)


if __name__ == "__main__":
    run(train_crf)
