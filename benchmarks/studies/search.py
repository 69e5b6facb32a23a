"""Search results with and without querycrux, on a real OpenSearch.

A result is relevant if the catalogue's own labels (Chinese) or category (English) name the query's gold product.
"""

import json
from collections import Counter, defaultdict
from statistics import mean
from typing import Any

import httpx
import inflection

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.opensearch import opensearch
from benchmarks.projects import print_table, trained
from benchmarks.shops import STYLES
from querycrux.readers.files import Tally
from querycrux.readers.labelled import read_labelled

LEAST_STOCK = 5  # a query counts only if the catalogue has this many of its product
Catalogue = list[tuple[str, set[str]]]  # each title, and the products that it is


def _catalogues(corpora: Corpora) -> dict[str, Catalogue]:
    rows = [
        row for split in ("train", "dev") for row in read_labelled(corpora.path(f"ecommerce-ner/{split}.txt"), Tally())
    ]
    return {
        "zh": [(row.text, {row.text[m.start : m.end].lower() for m in row.marks if m.label == "HCCX"}) for row in rows],
        "en": [(row["input"], {inflection.singularize(row["category"].lower())}) for row in corpora.listings()],
    }


def _index(client: httpx.Client, language: str, catalogue: Catalogue) -> None:
    title = {
        "type": "text",
        "fields": {"words": {"type": "text", "analyzer": "cjk" if language == "zh" else "english"}},
    }
    client.put(f"/{language}", json={"mappings": {"properties": {"title": title}}}).raise_for_status()
    lines = (
        f'{{"index": {{"_id": "{at}"}}}}\n{json.dumps({"title": text})}\n' for at, (text, _) in enumerate(catalogue)
    )
    headers = {"content-type": "application/x-ndjson"}
    client.post(f"/{language}/_bulk?refresh=true", content="".join(lines), headers=headers).raise_for_status()


def _top_ten(client: httpx.Client, language: str, query: dict[str, Any]) -> list[int]:
    response = client.post(f"/{language}/_search", json={"query": query, "_source": False}).raise_for_status()
    return [int(hit["_id"]) for hit in response.json()["hits"]["hits"]]


def run(corpora: Corpora) -> None:
    # Only titles are indexed: a category field would hand the engine the very labels that judge it.
    fields, outcomes = {"text": ["title", "title.words"]}, defaultdict(list)
    with opensearch() as client:
        for language, catalogue in _catalogues(corpora).items():
            _index(client, language, catalogue)
            model = querycrux.load(trained(f"shop_{language}") / "models/current")
            stock = Counter(product for _, products in catalogue for product in products)
            rows = [(style, row) for style in STYLES for row in corpora.labelled(f"{language}_{style}.dev")]
            for style, row in rows:
                wanted = {row["text"][s["start"] : s["end"]].lower() for s in row["spans"] if s["label"] == "central"}
                wanted |= {inflection.singularize(name.split()[-1]) for name in wanted if language == "en"}
                if sum(stock[name] for name in wanted) < LEAST_STOCK:
                    continue
                plain = {"multi_match": {"query": row["text"], "fields": fields["text"]}}
                pages = [
                    _top_ten(client, language, q)
                    for q in (plain, querycrux.search_query(model.parse(row["text"]), fields))
                ]
                shares = [sum(bool(catalogue[at][1] & wanted) for at in page) / 10 for page in pages]
                several = any(span["label"] == "other" for span in row["spans"])
                for kind in (style, "several products" if several else "one product"):
                    outcomes[f"{language}, {kind}"].append([*shares, *(float(not page) for page in pages)])
    header = ["queries", "rows", "top ten, plain", "with querycrux", "empty pages, plain", "with querycrux"]
    print_table(
        header, ([kind, len(rows), *map(mean, zip(*rows, strict=True))] for kind, rows in sorted(outcomes.items()))
    )
