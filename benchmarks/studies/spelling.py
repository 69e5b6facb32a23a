"""How many of Home Depot's misspelt searches are mended and its right ones spared, and what Chinese searches change."""

import csv
import hashlib
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from querycrux.languages.en.spelling import Speller
from querycrux.project.create import create
from querycrux.steps.batch import Batch
from querycrux.steps.correct import apply_mends


def run(corpora: Corpora) -> None:
    shop = corpora.folder.parent / "judged/homedepot"
    with (shop / "spelling.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    batch = Batch([row["query"] for row in rows])
    for at, mends in speller_of(shop / "products.csv")(batch.normalized).items():
        apply_mends(batch, at, mends)
    triples = [(row["query"], row["correction"], batch.corrected.get(at, row["query"])) for at, row in enumerate(rows)]
    # The errors of the first half were read while the speller was written, and those of the second never were.
    halves = [[row for row in triples if hashlib.sha256(row[0].encode()).digest()[1] % 2 == half] for half in (0, 1)]
    parts = {"all": triples, "read": halves[0], "unread": halves[1]}
    print_table(["Searches", "Mended", "Spared"], [[name, *figures(part)] for name, part in parts.items()])

    searches = list(corpora.taobao.values())[:5000]
    results = querycrux.load(trained("shop_zh") / "models/current").parse_many(searches)
    changed = [[result.text, result.corrected] for result in results if result.corrected]
    print_table([f"Typed ({len(changed) / len(searches):.1%} of Taobao's searches change)", "Mended"], changed[:40])


def speller_of(catalog: Path) -> Speller:
    """As `init --catalog` and `train` make it, without the stages that it has no need of."""
    with TemporaryDirectory() as folder:
        create(project := Path(folder, "shop"), "shop_en", {"catalog": [catalog]}, {})
        for stage in ("ingest", "match", "spell"):
            subprocess.run([sys.executable, "-m", f"querycrux.stages.{stage}"], cwd=project, check=True)
        return Speller(project / "out/spell")


def figures(triples: list[tuple[str, str, str]]) -> tuple[float, float]:
    """Each triple is a search as typed, as it should be, and as mended. Joining or parting right words is no harm."""

    def words(text: str) -> list[str]:
        return [word.rstrip("s") for word in re.findall("[a-z]{3,}", text.lower())]

    def letters(text: str) -> str:
        return re.sub("[^a-z]|s", "", text.lower())

    mended = [words(found) == words(right) for typed, right, found in triples if words(typed) != words(right)]
    spared = [letters(found) == letters(typed) for typed, right, found in triples if typed == right]
    return sum(mended) / len(mended), sum(spared) / len(spared)
