"""How often the first category is right, in shops that are trained from their catalogues alone."""

import csv
import runpy
import shutil

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import RUNS, print_table
from querycrux.project.create import create
from querycrux.project.retrain import retrain

SHOPS = ("chatshop", "wands")


def run(corpora: Corpora) -> None:
    shared, table = corpora.folder.parent, []
    score = runpy.run_path(str(shared / "score.py"))["categories"]
    for shop in SHOPS:
        judged, project = shared / "judged" / shop, RUNS / "judged" / shop
        shutil.rmtree(project, ignore_errors=True)
        create(project, "shop_en", {"catalog": [judged / "products.csv"]}, {})
        retrain(project)
        with (judged / "categories.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        results = querycrux.load(project / "models/current").parse_many([row["query"] for row in rows])
        table.append([shop, len(rows), *score(rows, [result.to_dict() for result in results]).values()])
    print_table(["shop", "queries", "first", "in three", "sure and right", "sure share"], table)
