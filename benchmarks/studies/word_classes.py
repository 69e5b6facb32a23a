"""The word-class paper's four rows and its learning curve, on hotel_zh's 861 benchmark turns alone."""

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from benchmarks.studies._crf import rows_of, scores_of
from querycrux.base.examples import OWN
from querycrux.training.data.sampling import stable_random

UNIGRAMS, PATTERNS, CLASSES = ["token @-1..1", "word+word_place @-1..1"], ["pattern:*"], ["word_place+class:* @-1..1"]
METHODS = {
    "unigrams": UNIGRAMS,
    "unigrams, patterns": UNIGRAMS + PATTERNS,
    "word classes, unigrams": UNIGRAMS + CLASSES,
    "word classes, unigrams, patterns": UNIGRAMS + CLASSES + PATTERNS,
}
FIGURES = [f"{unit}_{figure}" for unit in ("word", "sentence") for figure in ("precision", "recall", "f1")]
SIZES = (100, 200, 400, 600, 861)


def run(corpora: Corpora) -> None:
    project = trained("hotel_zh")
    train = sorted(
        (row for row in rows_of(project, "train") if row.source == OWN),
        key=lambda row: stable_random(row.text, "curve"),
    )
    test = rows_of(project, "test")
    curves = {
        name: [scores_of(project, train[:size], test, features=features, hidden_words=0)[0] for size in SIZES]
        for name, features in METHODS.items()
    }
    print_table(["features", *FIGURES], ([name, *(curve[-1][f] for f in FIGURES)] for name, curve in curves.items()))
    print_table(
        ["word F by rows", *map(str, SIZES)], ([name, *(s["word_f1"] for s in curve)] for name, curve in curves.items())
    )
