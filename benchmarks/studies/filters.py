"""How often a filter on a guess (`filter_above=0.9`) is right, by QueryNER's labels of its validation queries."""

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from querycrux.evaluation.scoring import f_scores
from querycrux.result import SURE
from querycrux.search.constraints import guessed_filters

LABELS = ("brand", "color", "material")


def run(corpora: Corpora) -> None:
    rows = corpora.queryner("validation")
    results = querycrux.load(trained("shop_en") / "models/current").parse_many(row["text"] for row in rows)
    gold = {(at, span["start"], span["end"], span["label"]) for at, row in enumerate(rows) for span in row["spans"]}
    stocked = [result._replace(spans=tuple(span._replace(known=True) for span in result.spans)) for result in results]
    table = []
    for shop, answers in (("the benchmark's lexicon", results), ("a shop with every value", stocked)):
        found = {(at, s.start, s.end, s.label) for at, r in enumerate(answers) for s in guessed_filters(r, SURE)}
        for labels in (*zip(LABELS), LABELS):
            truth, filtered = ({key for key in keys if key[3] in labels} for keys in (gold, found))
            scores = f_scores(truth, filtered)
            table.append([shop, ", ".join(labels), len(filtered), scores["precision"], scores["recall"]])
    print_table(["known values", "labels", "filters", "precision", "recall"], table)
