"""Tables 2 and 3 of the tweet paper, with its own features and all four ways of adapting."""

from pathlib import PurePath

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from benchmarks.studies._crf import rows_of, scores_of
from querycrux.base.examples import Example

TABLE_1 = [
    f"{column} @-1..1"
    for column in ("token", "chunk:*", "prefix:*", "suffix:*", "pos", "brown:*", "first_of:*", "rest_of:*")
]
FIGURES = ["span_precision", "span_recall", "span_f1", "untyped_f1"]


def run(corpora: Corpora) -> None:
    project = trained("wnut15")
    rows, test = rows_of(project, "train"), rows_of(project, "test")

    def of(name: str) -> list[Example]:
        return [row for row in rows if PurePath(row.file).stem == name]

    scores = scores_of(project, of("train"), of("dev"), of("dev_2015"), features=TABLE_1)
    print_table(
        ["scored on", *FIGURES],
        ([name, *map(s.get, FIGURES)] for name, s in zip(("dev", "dev_2015"), scores, strict=True)),
    )
    methods = ("relabel", "raymond_fayolle", "copies", "pool")
    adapted = {method: scores_of(project, rows, test, features=TABLE_1, adaptation=method)[0] for method in methods}
    print_table(["adaptation", *FIGURES], ([method, *map(found.get, FIGURES)] for method, found in adapted.items()))
