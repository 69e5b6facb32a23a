"""Queries for a person or an LLM to correct, already labelled by the model."""

import random
from collections.abc import Mapping
from pathlib import Path

import pyarrow.parquet as pq

from querycrux.base.errors import QuerycruxError
from querycrux.base.examples import Example, Mark
from querycrux.model import Model, load
from querycrux.readers.labelled import to_markup
from querycrux.result import SURE, Result
from querycrux.text.normalize import MAX_QUERY_LENGTH, squeeze
from querycrux.training.data.store import read_examples


def rows_to_review(project: Path, count: int, at_random: bool) -> list[str]:
    """The most searched of the unsure queries, or else a sample of the traffic that can become a test set."""
    model, out = load(project / "models/current"), project / "out"
    if not (out / "match/traffic.parquet").exists():
        raise QuerycruxError(f"{project} has no pipeline output: run `querycrux train`")
    labelled = {squeeze(row.text) for row in read_examples(out / "ingest/train.parquet")}
    searches = {
        row["text"]: row["count"]
        for row in pq.read_table(out / "match/traffic.parquet").to_pylist()
        # Square brackets and a leading # or dash would be read back as markup.
        if squeeze(row["text"]) not in labelled and not {"[", "]"} & set(row["text"]) and row["text"][0] not in "#-"
        if len(row["text"]) <= MAX_QUERY_LENGTH
    }
    return [
        to_markup(
            Example(result.text, tuple(Mark(span.start, span.end, span.label, span.role) for span in result.spans))
        )
        for result in choose(model, searches, count, at_random)
    ]


def choose(model: Model, searches: Mapping[str, int], count: int, at_random: bool) -> list[Result]:
    if at_random:
        chance = random.Random(0)
        return model.parse_many(sorted(searches, key=lambda text: chance.expovariate(searches[text]))[:count])
    unsure = [result for result in model.parse_many(searches) if _confidence(result) < SURE]
    return sorted(unsure, key=lambda result: -searches[result.text] * (1 - _confidence(result)))[:count]


def _confidence(result: Result) -> float:
    return min((span.confidence for span in ([result.central] if result.central else result.spans)), default=0.5)
