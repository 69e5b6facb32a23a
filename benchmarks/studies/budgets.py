"""How often the budget is right: on the labelled sets, on CrossWOZ's hotel requests, and on Home Depot's searches.

The last two are read from judged/ beside the corpora's folder. Home Depot's have no labels, so every budget that is
found there is printed, to be read.
"""

import csv
from pathlib import Path

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained

SETS = {"zh_sentence.dev": "starter_zh", "zh_spoken.dev": "starter_zh", "en_spoken.dev": "shop_en"}


def _table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def _scores(model: querycrux.Model, truths: list[tuple[str, dict | None]]) -> list[object]:
    found = [result.filters.get("price") for result in model.parse_many(text for text, _ in truths)]
    stated = [price == truth for price, (_, truth) in zip(found, truths, strict=True) if truth]
    invented = [bool(price) for price, (_, truth) in zip(found, truths, strict=True) if not truth]
    right = (sum(stated) + invented.count(False)) / len(truths)
    return [len(truths), right, f"{sum(stated)} of {len(stated)}", f"{sum(invented)} of {len(invented)}"]


def run(corpora: Corpora) -> None:
    models = {name: querycrux.load(trained(name) / "models/current") for name in set(SETS.values())}
    table = []
    for name, model in SETS.items():
        truths = [(row["text"], row["price"]) for row in corpora.labelled(name) if "price" in row]
        table.append([name, *_scores(models[model], truths)])
    if (judged := corpora.folder.parent / "judged").exists():
        rows = _table(judged / "crosswoz/budgets.csv")
        truths = [(row["query"], {end: float(row[end]) for end in ("min", "max") if row[end]} or None) for row in rows]
        table.append(["crosswoz", *_scores(models["starter_zh"], truths)])
        files = (judged / f"homedepot/{name}.csv" for name in ("judgements", "spelling"))
        results = models["shop_en"].parse_many(sorted({row["query"] for file in files for row in _table(file)}))
        priced = [[result.text, dict(result.filters["price"])] for result in results if "price" in result.filters]
        print_table([f"one of Home Depot's {len(results):,} searches", "budget"], priced)
    print_table(["set", "rows", "right", "budgets read", "invented"], table)
