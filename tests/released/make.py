"""Makes format1.tar.xz. Run it with the Python of an install of commit a05e1e4: python make.py FOLDER"""

import json
import sys
import tarfile
from itertools import product
from pathlib import Path

import querycrux
from querycrux.project.create import create, override_params
from querycrux.project.retrain import retrain

GOODS = ["socks", "strap", "watch", "lamp", "kettle", "boots", "scarf", "mug", "tent", "drill"]
COLORS = ["red", "blue", "green", "black", "white", "grey"]
CITIES = ["oslo", "paris", "lima", "cairo", "delhi", "rome", "quito", "tokyo", "accra", "bern", "riga", "doha", "apia"]
SMALL = {"dimensions": 16, "units": 16}
ROWS = {
    "shop": [
        *(f"i need [{color}](color) [{name}](product)" for color, name in product(COLORS, GOODS)),
        *(f"[{a}](product) for my [{b}](product/other)" for a, b in product(GOODS, GOODS) if a != b),
        *(f"[{name}](product) but not [{color}](color/refused)" for color, name in product(COLORS, GOODS)),
    ],
    "slots": [
        f"{verb} from [{a}](origin) to [{b}](goal)" for verb, a, b in product(["fly", "go", "sail"], CITIES, CITIES)
    ]
    + [f"reach [{b}](goal) from [{a}](origin)" for a, b in product(CITIES, CITIES)],
}
QUERIES = {
    "shop": [
        "i need red socks under $20",
        "lamp for my tent",
        "Boots but not grey?",
        "green kettle",
        "strap for my bag",
    ],
    "slots": ["fly from oslo to lima", "reach bern from nice", "go to doha"],
}

root = Path(sys.argv[1])
with tarfile.open(Path(__file__).with_name("format1.tar.xz"), "w:xz") as archive:
    for name, rows in ROWS.items():
        (root / "rows.txt").write_text("\n".join(rows))
        create(project := root / name, "blank_en", {"labelled": [root / "rows.txt"]}, {})
        settings = {"seed": 7, "baseline": {"enabled": False}, "embed": {"dimensions": 8}, "train_intent": SMALL}
        override_params(project, settings | {"train_crf": {"context": SMALL | {"epochs": 3}}})
        (project / "overrides.txt").write_text("[my pick](product)\n" if name == "shop" else "[home](goal)\n")
        retrain(project)
        if name == "shop":
            override_params(project, {"package": {"threshold": 0.45}})
            retrain(project, force=True)
        answers = [result.to_dict() for result in querycrux.load(project / "models/current").parse_many(QUERIES[name])]
        (project / "answers.json").write_text(json.dumps(answers))
        for part in ("data", "models", ".pins", ".dvc/config", ".dvcignore", ".gitignore"):
            archive.add(project / part, f"{name}/{part}")
        for file in project.glob("*.*"):
            if file.is_file() and not file.name.startswith("."):
                archive.add(file, f"{name}/{file.name}")
