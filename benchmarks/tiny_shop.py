"""The smallest shop that trains well, for the soak and for the tests of retraining."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from querycrux.project.create import create, override_params

GOODS = ["socks", "strap", "watch", "lamp", "kettle", "boots", "scarf", "mug", "tent", "drill", "desk", "rug"]
PHRASES = ["find {} please", "i need {} today", "show me {}", "any {} in stock", "cheap {} near me"]
GREETINGS = ["".join(letters) for letters in product("bdgk", "aeiou", "lmn")]
QUICK = {
    "teach": {"enabled": False},
    "catalog": {"encoder": None},
    "pairs": {"times": 8},
    "train_intent": {"epochs": 12, "units": 16},
    "baseline": {"enabled": False},
    "schedule": {"settle_seconds": 0},
}


def write(path: Path, lines: Iterable[str]) -> Path:
    """Whole or not at all, since a schedule may be watching."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_suffix(".part")).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return draft.replace(path)


def write_catalog(path: Path, shift: int = 0) -> Path:
    """With a `shift`, each product has another row's category id, as after a botched export."""
    rows = (f"p{at},fine {name},Goods > {name},c{(at + shift) % len(GOODS)}" for at, name in enumerate(GOODS))
    return write(path, ["id,title,category,category id", *rows])


def make_shop(folder: Path) -> Path:
    """An untrained project, in folder/shop."""
    rows = [phrase.format(f"[{name}](product)") for name in GOODS for phrase in [*PHRASES, "{}"]]
    rows += [f"[{a}](product) for my [{b}](product/other)" for a, b in product(GOODS[:8], GOODS[8:])]
    inputs = {
        "labelled": [write(folder / "rows.txt", [*rows, *GREETINGS])],
        "test": [write(folder / "mine.txt", (f"show me [{name}](product) please" for name in GOODS))],
        "catalog": [write_catalog(folder / "products.csv")],
        "logs": [write(folder / "first.txt", ["rug for my mug"])],
    }
    create(shop := folder / "shop", "blank_en", inputs, {})
    override_params(shop, QUICK)
    return shop
