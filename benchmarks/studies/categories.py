"""How often the first category is right, in shops that are trained from their catalogues alone."""

import csv
import runpy

from benchmarks.corpora import Corpora
from benchmarks.judged import Judged
from benchmarks.projects import print_table

SHOPS = ("chatshop", "wands")


def run(corpora: Corpora) -> None:
    shared, table = corpora.folder.parent, []
    score = runpy.run_path(str(shared / "score.py"))["categories"]
    for shop in SHOPS:
        with (shared / "judged" / shop / "categories.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        results = Judged(shop, shop).model(corpora).parse_many([row["query"] for row in rows])
        table.append([shop, len(rows), *score(rows, [result.to_dict() for result in results]).values()])
    print_table(["shop", "queries", "first", "in three", "sure and right", "sure share"], table)
