"""The gain in NDCG@10 over a plain query, on searches that people judged, in a real OpenSearch and a real Solr.

The scoring is that of relevance.py, which lies beside the judged sets. Each project is made from its catalogue alone.
"""

import runpy
import time
from collections.abc import Callable
from statistics import mean
from typing import Any

import numpy as np

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.engines import opensearch, solr, solr_core
from benchmarks.judged import SETS, Judged, is_held_out
from benchmarks.projects import print_table
from querycrux.evaluation.ranking import Shelf, ndcg
from querycrux.readers.catalog import product_of
from querycrux.result import Result
from querycrux.search.client import Engine
from querycrux.search.describe import describe
from querycrux.search.plan import Boost, Plan, Word

DESCRIBED = {"described": "querycrux"}


def _without(*reasons: str) -> Callable[[Result], Plan]:
    def kept(boosts: tuple[Boost, ...]) -> tuple[Boost, ...]:
        return tuple(boost for boost in boosts if boost.reason not in reasons)

    def plan(result: Result) -> Plan:
        whole = _words(lambda word: word._replace(boosts=kept(word.boosts)))(result)
        return whole._replace(boosts=kept(whole.boosts))

    return plan


def _words(change: Callable[[Word], Word]) -> Callable[[Result], Plan]:
    def plan(result: Result) -> Plan:
        whole = querycrux.search_plan(result)
        return whole._replace(words=tuple(map(change, whole.words)))

    return plan


PARTS: dict[str, Callable[[Result], Plan]] = {
    "spelling": lambda result: querycrux.search_plan(result._replace(corrected=None)),
    "the engine's word scores": _words(lambda word: word._replace(weight=0)),
    "points for words, and synonyms": _words(lambda word: word._replace(points=0.01, synonyms=())),
    "synonyms": _words(lambda word: word._replace(synonyms=())),
    "phrases and units": _without("pair", "unit"),
    "company and rivals": _without("company", "rival"),
    "categories and attributes": _without("category", "attribute"),
    "described heads": _without("product", "head"),
    "described words": _without("exact", "about"),
    "described measures and prices": _without("measure", "price", "closely"),
}


class _Trial:
    def __init__(self, judged: Judged, corpora: Corpora) -> None:
        self.judged, self.relevance = judged, runpy.run_path(str(corpora.folder.parent / "relevance.py"))
        self.model, self.file = judged.model(corpora), judged.catalogue(corpora)
        self.gains = self.relevance["judgements"](self.file.with_name(judged.file))
        self.results, self.held_out = self.model.parse_many(self.gains), np.array(list(map(is_held_out, self.gains)))
        rows, started = self.relevance["read"](self.file), time.process_time()
        self.rows = [row | {"querycrux": found} for row, found in zip(rows, describe(self.model, rows), strict=True)]
        self.describing = (time.process_time() - started) / len(rows)

    def row(self, way: str, pages: list[list[str]], plain: list[list[str]]) -> list[object]:
        scores, base = (np.array(list(map(ndcg, some, self.gains.values()))) for some in (pages, plain))
        gain, error = self.relevance["lift"](scores.tolist(), base.tolist())
        halves = [f"{(scores - base)[half].mean():+.4f}" for half in (~self.held_out, self.held_out)]
        counts = [int((scores > base + 1e-9).sum()), int((scores < base - 1e-9).sum()), pages.count([])]
        return [self.judged.name, way, float(scores.mean()), f"{gain:+.4f} ± {error:.4f}", *halves, *counts]

    def on_opensearch(self, url: str) -> list[list[object]]:
        engine, fields = self.relevance["Engine"](url), self.relevance["FIELDS"]
        analyzer = "english" if self.judged.language == "en" else "standard"
        engine.index("products", self.rows, analyzer, {"querycrux": querycrux.description_mapping()})
        ways = {way: list(map(self.relevance[way], self.gains)) for way in ("plain", "tuned")}
        ways["querycrux"] = [querycrux.search_query(result, fields) for result in self.results]
        ways["with descriptions"] = [querycrux.search_query(result, fields | DESCRIBED) for result in self.results]
        pages = {way: engine.top_ten("products", queries) for way, queries in ways.items()}  # which warms it up too
        return [[*self.row(way, pages[way], pages["plain"]), _engine_ms(engine, ways[way])] for way in ways]

    def on_solr(self, client: Any) -> list[list[object]]:
        rows = [{key: cell for key, cell in row.items() if cell} for row in self.rows]
        url = solr_core(client, "products", {"title": "text_en", "brand": "string"}, rows)
        alone, described = (Engine(url, {"text": "title", "brand": "brand"} | more) for more in ({}, DESCRIBED))
        hits = {"Solr, plain": map(alone.plain, self.gains), "Solr, querycrux": map(alone.ours, self.results)}
        hits["Solr, with descriptions"] = map(described.ours, self.results)
        pages = {way: [[hit.id for hit in page] for page in found] for way, found in hits.items()}
        return [[*self.row(way, pages[way], pages["Solr, plain"]), ""] for way in pages]

    def worth(self) -> list[float]:
        """What is lost without each part, in memory and with descriptions."""
        shelf = Shelf(list(map(product_of, self.rows)), [row["querycrux"] for row in self.rows])

        def score(plan: Callable[[Result], Plan]) -> float:
            pages = ([shelf.ids[at] for at in shelf.top(plan(result))] for result in self.results)
            return mean(map(ndcg, pages, self.gains.values()))

        whole = score(querycrux.search_plan)
        return [whole - score(plan) for plan in PARTS.values()]

    def speed(self) -> list[object]:
        started = time.process_time()
        for query in self.gains:
            querycrux.search_request(self.model.parse(query), self.relevance["FIELDS"] | DESCRIBED)
        return [self.judged.name, (time.process_time() - started) / len(self.gains) * 1e3, self.describing * 1e6 / 60]


def _engine_ms(engine: Any, queries: list[dict[str, Any]]) -> float:
    """The engine's processor time for a query, reading the request included."""

    def spent() -> int:
        time.sleep(1.1)  # the engine keeps each reading for a second
        return sum(
            node["process"]["cpu"]["total_in_millis"]
            for node in engine.call("GET", "/_nodes/stats/process")["nodes"].values()
        )

    timed, before = (queries * 10)[:1000], spent()
    engine.top_ten("products", timed)
    return (spent() - before) / len(timed)


def run(corpora: Corpora) -> None:
    trials = [_Trial(judged, corpora) for judged in SETS]
    header = ["searches", "query", "NDCG@10", "gain", "fitted half", "other half", "better", "worse", "empty", "ms"]
    with opensearch() as client:
        print_table(header, (row for trial in trials for row in trial.on_opensearch(str(client.base_url).rstrip("/"))))
    with solr() as client:
        print_table(header, trials[0].on_solr(client))
    print_table(
        ["lost without", *(judged.name for judged in SETS)],
        zip(PARTS, *(trial.worth() for trial in trials), strict=True),
    )
    print_table(
        ["searches", "ms to parse and build a request", "core minutes to describe a million"],
        (trial.speed() for trial in trials),
    )
