from pathlib import Path

from querycrux.base.examples import LOG
from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, read_domain, run
from querycrux.tagging.columns import PATTERNS, POS, Columns
from querycrux.tagging.crf import CRF_FILE
from querycrux.tagging.sources import POS_FEATURES
from querycrux.tagging.words import Vocabulary
from querycrux.training.crf.adaptation import train_adapted
from querycrux.training.crf.search import search
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.data.sampling import within_budget
from querycrux.training.data.store import read_examples, read_terms, read_vectors, write_json
from querycrux.training.data.swapping import Swapper, bare_terms
from querycrux.training.params import Params

LEAST_CONTEXT_ROWS = 500  # fewer give the BiLSTM too few steps to learn in
_POS_SETTINGS = {
    "features": POS_FEATURES,
    "scheme": "tokens",
    "algorithm": "lbfgs",
    "c1": 0.05,
    "c2": 0.1,
    "iterations": 40,
}


def train_crf(params: Params, out: Path) -> None:
    settings, domain = params.train_crf, read_domain()
    lexicon, vocabulary, pos = Lexicon.load(OUT / "match"), Vocabulary.load(OUT / "embed"), None
    if tagged := read_examples(OUT / "ingest/parts_of_speech.parquet"):
        tags, columns = (
            sorted({mark.label for row in tagged for mark in row.marks}),
            Columns(lexicon, vocabulary, POS_FEATURES),
        )
        pos = CrfTrainer(columns, tags, settings.model_copy(update=_POS_SETTINGS), params.seed).train(tagged)
        pos.save(out / POS)
    taught, terms = read_examples(OUT / "teach/rows.parquet"), read_terms(OUT / "ingest/terms.parquet")
    labelled = [row for row in taught if row.source != LOG]
    columns = Columns(lexicon, vocabulary, settings.features + settings.context.features, settings.patterns, pos)
    trainer, trials = search(
        CrfTrainer(columns, domain.labels, settings, params.seed), taught, params.package.threshold
    )
    rows = within_budget(taught, settings.log_tokens)
    unread = taught[len(rows) :]  # CRFsuite is too slow for all of the logs, and the BiLSTM is not
    rows += Swapper(taught, terms, params.language, params.seed).variants(labelled, settings.swaps)
    rows += bare_terms(terms, domain, params.seed) if domain.is_shop or not labelled else []
    crf, rows = train_adapted(trainer, rows)
    if settings.context.weight and not domain.is_shop and len(labelled) >= LEAST_CONTEXT_ROWS:
        from querycrux.training.network.context import with_context  # torch is slow to import

        crf = with_context(rows + unread, trainer, crf, read_vectors(OUT / "embed/vectors.parquet"), out)
    crf.save(out / CRF_FILE)
    write_json(out / PATTERNS, settings.patterns)
    write_json(out / "search.json", trials)


if __name__ == "__main__":
    run(train_crf)
