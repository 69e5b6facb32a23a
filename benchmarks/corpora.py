"""Public corpora, found in a folder or downloaded by checksum, and the labelled sets that point into them."""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import pyarrow.parquet as pq

from querycrux.readers.labelled import chunks

HERE = Path(__file__).parent
Row = dict[str, Any]

# QueryNER's tag ids are 0 for outside, then B and I of each of its types in this order.
_QUERYNER_TYPES = [
    *("size", "color", "", "", "central", "brand", "audience", "material"),
    *("", "", "", "", "model", "model", "size", "", ""),
]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    return write_lines(path, (json.dumps(row, ensure_ascii=False) for row in rows))


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def row_of(tokens: list[str], spans: Iterable[tuple[int, int, str]]) -> Row:
    starts = [sum(len(token) + 1 for token in tokens[:at]) for at in range(len(tokens) + 1)]
    return {
        "text": " ".join(tokens),
        "spans": [{"start": starts[first], "end": starts[after] - 1, "label": label} for first, after, label in spans],
    }


class Corpora:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = {entry["file"]: entry for entry in read_rows(HERE / "corpora.jsonl")}

    def path(self, name: str) -> Path:
        downloaded, entry = HERE / "corpora" / name, self.manifest[name]
        if (self.folder / name).exists():
            return self.folder / name
        if not downloaded.exists():
            print(f"downloading {entry['url']}")
            with urlopen(entry["url"], timeout=120) as response:
                content = response.read()
            if hashlib.sha256(content).hexdigest() != entry["sha256"]:
                raise SystemExit(f"{entry['url']} doesn't have the checksum in corpora.jsonl")
            if entry["url"].endswith(".zip") and not name.endswith(".zip"):
                content = zipfile.ZipFile(io.BytesIO(content)).read(downloaded.name)
            downloaded.parent.mkdir(parents=True, exist_ok=True)
            downloaded.write_bytes(content)
        return downloaded

    def names(self, prefix: str) -> list[str]:
        return [name for name in self.manifest if name.startswith(prefix)]

    def lines(self, name: str) -> list[str]:
        return self.path(name).read_text(encoding="utf-8-sig", errors="replace").rstrip("\n").split("\n")

    def json(self, name: str) -> Any:
        return json.loads(self.path(name).read_bytes())

    @cached_property
    def taobao(self) -> dict[int, str]:
        pairs = (line.split("\t", 1) for line in self.lines("multi-cpr/train.query.txt"))
        return {int(number): query for number, query in pairs}

    @cached_property
    def shopsimulator(self) -> dict[int, str]:
        prompts = pq.read_table(self.path("shopsimulator/train.parquet"))["prompt"].to_pylist()
        requests = (prompt[-1]["content"].removeprefix("Instruction: ") for prompt in prompts)
        return dict(enumerate((request.replace("\n", " ").strip() for request in requests), 1))

    @cached_property
    def webshop(self) -> dict[int, str]:
        """Without the first 2,234 requests, which are the test set of the ChatShop benchmark."""
        return {row: goal for row, goal in enumerate(self.json("webshop/human_goals.json"), 1) if row > 2234}

    def clothing_reviews(self) -> list[str]:
        with zipfile.ZipFile(self.path("womens-clothing-reviews/reviews.csv.zip")) as archive:
            table = io.TextIOWrapper(archive.open(archive.namelist()[0]), "utf-8")
            return [row["Review Text"] for row in csv.DictReader(table)]

    def listings(self) -> list[Row]:
        return [row for name in self.names("extractgpt-titles/") for row in read_rows(self.path(name))]

    def queryner(self, split: str) -> list[Row]:
        rows = []
        for example in self.json(f"queryner/{split}.json")["examples"]:
            tags = [f"{'IB'[tag % 2]}-{(tag - 1) // 2}" if tag else "O" for tag in example["ner_tags"]]
            spans = [(first, after, _QUERYNER_TYPES[int(kind)]) for first, after, kind in chunks(tags)]
            rows.append(row_of(example["tokens"], (span for span in spans if span[2])))
        return rows

    def labelled(self, name: str) -> list[Row]:
        """A set from labelled/. Rows of public text carry only their number there."""
        if name == "en_keyword.dev":
            return self.queryner("validation")
        rows = read_rows(HERE / f"labelled/{name}.jsonl")
        source = {"zh_keyword": "taobao", "zh_sentence": "shopsimulator", "en_sentence": "webshop"}.get(
            name.split(".")[0]
        )
        return [{"text": getattr(self, source)[row["row"]], **row} for row in rows] if source else rows
