"""The input files of the shop benchmarks."""

import csv
import json
import re
from pathlib import Path

from benchmarks.corpora import Corpora, write_lines, write_rows
from querycrux.readers.files import Tally
from querycrux.readers.labelled import read_labelled

Inputs = dict[str, list[Path]]
STYLES = ("keyword", "sentence", "spoken")


def write_texts(path: Path, texts: list[str]) -> Path:
    return write_rows(path, ({"text": text} for text in texts))


def write_terms(path: Path, terms: dict[str, list[str]]) -> Path:
    rows = (f"{term.strip()}\t{label}" for label, listed in terms.items() for term in listed if term.strip())
    return write_lines(path, ["term\tlabel", *rows])


def write_sets(corpora: Corpora, folder: Path, *names: str) -> list[Path]:
    return [write_rows(folder / f"{name}.jsonl", corpora.labelled(name)) for name in names]


def chinese_dictionaries(corpora: Corpora) -> dict[str, list[str]]:
    def lines(*prefixes: str) -> list[str]:
        names = [name for prefix in prefixes for name in corpora.names(prefix)]
        return [line.split("\t")[0] for name in names for line in corpora.lines(name)]

    return {
        "product": lines("multidigraph/product", "jd-product-kg/", "dsner-ec/dict/Product"),
        "brand": lines("multidigraph/brand", "dsner-ec/dict/Brand"),
        "material": lines("dsner-ec/dict/Material"),
        "food": lines("thuocl/"),  # dishes as well as goods, so it is a feature and not a list of products
    }


def chinese_reviews(corpora: Corpora, *categories: str) -> list[str]:
    rows = csv.DictReader(corpora.lines("online-shopping-10-cats/online_shopping_10_cats.csv"))
    return [row["review"] for row in rows if row["cat"] in categories and row["review"]]


def shop_zh_unlabelled(corpora: Corpora, folder: Path) -> Inputs:
    dsner = [
        row.text
        for name in ("train", "dev", "ds_fa")
        for row in read_labelled(corpora.path(f"dsner-ec/{name}"), Tally())
    ]
    logs = {"taobao": list(corpora.taobao.values()), "dsner": dsner, "requests": list(corpora.shopsimulator.values())}
    reviews = chinese_reviews(corpora, "平板", "手机", "水果", "洗发水", "热水器", "衣服", "计算机")[::2]
    copy = [json.loads(line)["summary"] for line in corpora.lines("advertisegen/dev.json")]
    return {
        "logs": [write_texts(folder / f"{name}.jsonl", texts) for name, texts in logs.items()],
        "lexicon": [
            write_terms(folder / "dictionaries.tsv", chinese_dictionaries(corpora)),
            corpora.path("shopify-taxonomy/zh-CN/categories.txt"),
        ],
        "corpus": [write_texts(folder / "reviews.jsonl", reviews + copy)],
        "test": write_sets(corpora, folder, *(f"zh_{style}.dev" for style in STYLES)),
    }


def shop_zh(corpora: Corpora, folder: Path) -> Inputs:
    labelled = write_sets(corpora, folder, "zh_keyword.train", "zh_sentence.train")
    return shop_zh_unlabelled(corpora, folder) | {"labelled": labelled}


def shop_en_unlabelled(corpora: Corpora, folder: Path) -> Inputs:
    esci = [entry["query"] for name in corpora.names("esci-rec-r1/") for entry in corpora.json(name)]
    values = re.findall(r" : (.+) \[(.+)\]", "\n".join(corpora.lines("shopify-taxonomy/en/attribute_values.txt")))
    attributes = {
        label: sorted({value for value, attribute in values if attribute in names and value != "Other"})
        for label, names in (("color", {"Color"}), ("material", {"Material", "Fabric"}))
    }
    listings = corpora.listings()
    titles, scores = [row["input"] for row in listings], [row["target_scores"] for row in listings]
    attributes["brand"] = sorted(
        {name for row in scores for key in ("Brand", "Brand Name") for name in row.get(key, ())} - {"n/a"}
    )
    return {
        "logs": [
            write_texts(folder / "esci.jsonl", esci),
            write_texts(folder / "webshop.jsonl", list(corpora.webshop.values())),
        ],
        "lexicon": [corpora.path("shopify-taxonomy/en/categories.txt"), write_terms(folder / "values.tsv", attributes)],
        "corpus": [write_texts(folder / "reviews.jsonl", titles + corpora.clothing_reviews()[:8000])],
        "test": write_sets(corpora, folder, *(f"en_{style}.dev" for style in STYLES)),
    }


def shop_en(corpora: Corpora, folder: Path) -> Inputs:
    queryner = write_rows(folder / "queryner.train.jsonl", corpora.queryner("train"))
    labelled = [queryner, *write_sets(corpora, folder, "en_sentence.train")]
    return shop_en_unlabelled(corpora, folder) | {"labelled": labelled}


def starter_alone(language: str, corpora: Corpora, folder: Path) -> Inputs:
    return {"test": write_sets(corpora, folder, *(f"{language}_{style}.dev" for style in STYLES))}
