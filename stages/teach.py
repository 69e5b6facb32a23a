from pathlib import Path

from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, read_domain, run
from querycrux.training.data.store import read_examples, write_examples
from querycrux.training.params import Params
from querycrux.training.teachers.labelling import taught_by_lexicon, taught_by_teacher


def teach(params: Params, out: Path) -> None:
    domain = read_domain()
    train, logs = read_examples(OUT / "ingest/train.parquet"), read_examples(OUT / "match/logs.parquet")
    if params.teach.enabled:
        test = read_examples(OUT / "ingest/test.parquet")
        rows, answers = taught_by_teacher(train, logs, test, domain, params.teach, params.seed)
    else:
        rows, answers = taught_by_lexicon(train, logs, Lexicon.load(OUT / "match"), domain), []
    write_examples(out / "rows.parquet", rows)
    write_examples(out / "test_answers.parquet", answers)


if __name__ == "__main__":
    run(teach)
