"""How long a made-up catalogue of a million rows takes to ingest."""

import csv
import random
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table
from querycrux.project.create import create
from querycrux.project.layout import TEMPLATE, dvc

ROWS = 1_000_000


def run(corpora: Corpora) -> None:
    products = (TEMPLATE / "data/lexicon/starter/products.txt").read_text(encoding="utf-8").split("\n")[1:-1]
    chance = random.Random(1)
    brands = ["".join(chance.choices("".join(products[:300]), k=3)) for _ in range(30_000)]
    with TemporaryDirectory() as folder:
        catalog, project = Path(folder, "products.csv"), Path(folder, "shop")
        with catalog.open("w", encoding="gb18030", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["商品标题", "类目", "类目ID", "品牌", "颜色", "材质", "尺码", "价格"])
            for row in range(ROWS):
                kind, brand = chance.randrange(len(products)), chance.choice(brands)
                title = f"{brand}{''.join(chance.choices(products, k=5))}{products[kind]}{row % 9973}型"
                details = chance.choice(["红色", "黑色", "白色/灰色"]), chance.choice(["棉", "不锈钢"]), f"{row % 50}码"
                writer.writerow([title, f"百货 > {products[kind]}", kind, brand, *details, row % 500])
        started = time.monotonic()
        create(project, "shop_zh", {"catalog": [catalog]}, {})
        made = time.monotonic()
        if dvc(project, "repro", "--quiet", "ingest"):
            raise SystemExit("ingest failed")
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    figures = [f"{made - started:.0f}", f"{time.monotonic() - made:.0f}", f"{peak / 1e6:.2f}"]
    print_table(["init, seconds", "ingest, seconds", "peak GB"], [figures])
