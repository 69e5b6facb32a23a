"""How long a made-up catalogue of a million products in 5,000 categories takes to read and to learn categories from."""

import csv
import os
import random
import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table
from querycrux.project.create import create

ROWS, CATEGORIES, BRANDS, WORDS = 1_000_000, 5000, 30_000, 60_000
STAGES = ("ingest", "match", "categorize")


def write_catalog(file: Path, paths: list[str], rows: int) -> None:
    """Titles of a brand, words of the category, words of any product, its name, and a model number of their own."""
    chance = random.Random(1)
    paths = chance.sample(paths, CATEGORIES)
    real = sorted({word for path in paths for word in path.split() if word.isalpha()})
    made_up = ["".join(chance.choices("bcdfgklmnprstvaeiouaeio", k=7)).title() for _ in range(WORDS + BRANDS)]
    words, brands = chance.sample(real, len(real)) + made_up[:WORDS], made_up[WORDS:]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    typical = [chance.sample(words, 30) for _ in paths]
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "title", "category", "category id", "brand", "color", "size", "model", "price"])
        for row in range(rows):
            kind, brand, model = int(CATEGORIES * chance.random() ** 2), chance.choice(brands), f"M{row:X}-{row % 97}"
            said = [*chance.sample(typical[kind], 3), *chance.choices(words, cum_weights=zipf, k=6)]
            title = " ".join([brand, *said, paths[kind].rpartition(" > ")[2], model])
            color = chance.choice(["Red", "Black", "BLACK", "White/Grey"])
            writer.writerow([row, title, paths[kind], kind, brand, color, f"{row % 50} in", model, row % 500])


def measured(stage: str, project: Path) -> tuple[str, str, str]:
    process = subprocess.Popen([sys.executable, "-m", f"querycrux.stages.{stage}"], cwd=project)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{stage} failed")
    return stage, f"{used.ru_utime + used.ru_stime:.0f}", f"{used.ru_maxrss / 1e6:.2f}"


def taxonomy_paths(corpora: Corpora) -> list[str]:
    return [
        line.partition(" : ")[2]
        for line in corpora.lines("shopify-taxonomy/en/categories.txt")
        if line.startswith("gid")
    ]


def run(corpora: Corpora) -> None:
    with TemporaryDirectory() as folder:
        catalog, project = Path(folder, "products.csv"), Path(folder, "shop")
        write_catalog(catalog, taxonomy_paths(corpora), ROWS)
        create(project, "shop_en", {"catalog": [catalog]}, {})
        print_table(["stage", "processor seconds", "peak GB"], [measured(stage, project) for stage in STAGES])
        files = [*project.glob("out/match/lexicon.*"), *project.glob("out/categorize/*")]
        print_table(["file", "MB"], [(file.name, f"{file.stat().st_size / 1e6:.0f}") for file in files])
