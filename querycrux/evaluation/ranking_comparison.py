"""A shop's own engine, searched with and without querycrux, against judgements or clicks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any, NamedTuple

from querycrux.base.errors import DataError
from querycrux.evaluation.ranking import ndcg
from querycrux.evaluation.ranking_judgements import Judgements, click_gain
from querycrux.model import Model
from querycrux.readers.files import Tally
from querycrux.readers.logs import read_log
from querycrux.search.client import Engine, Hit
from querycrux.text.normalize import match_key

MOVERS = 10


class Outcome(NamedTuple):
    query: str
    plain: float
    ours: float
    plain_is_empty: bool
    ours_is_empty: bool

    @property
    def gain(self) -> float:
        return self.ours - self.plain


def read_clicks(files: Iterable[Path], columns: Mapping[str, str]) -> Judgements:
    """Each query's clicked ids or titles with their gains, the most clicked query first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        for search in read_log(file, columns, Tally()):
            if search.click:
                counts[" ".join(search.query.lower().split())][search.click] += search.times
    if not counts:
        raise DataError("the logs hold no click: name the column of clicked ids or titles with --column click=HEADER")
    ranked = sorted(counts.items(), key=lambda item: -item[1].total())
    return {query: {clicked: click_gain(times) for clicked, times in clicks.items()} for query, clicks in ranked}


def compare(model: Model, engine: Engine, judgements: Judgements) -> list[Outcome]:
    outcomes = []
    for result, gains in zip(model.parse_many(judgements), judgements.values(), strict=True):
        plain, ours = engine.plain(result.text), engine.ours(result)
        outcomes.append(Outcome(result.text, _score(plain, gains), _score(ours, gains), not plain, not ours))
    if not any(outcome.plain or outcome.ours for outcome in outcomes):
        raise DataError(
            f"no judged product is on any page of {engine.address}: check --field text=NAME, and if the judgements' "
            "ids are in a field of their own, name it with --field id=NAME"
        )
    return outcomes


def _score(page: list[Hit], gains: Mapping[str, float]) -> float:
    """A judgement may name its product by id or by title."""
    titled = {match_key(name): name for name in gains}
    return ndcg([hit.id if hit.id in gains else titled.get(match_key(hit.title), hit.id) for hit in page], gains)


def summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Each figure is a mean over the queries, with its 95% interval."""

    def figures(plain: list[float], ours: list[float]) -> dict[str, Any]:
        change = [after - before for before, after in zip(plain, ours, strict=True)]
        return {"plain": _interval(plain, 0), "querycrux": _interval(ours, 0), "change": _interval(change, -1)}

    def listed(some: Iterable[Outcome]) -> list[dict[str, Any]]:
        return [
            {"query": query, "plain": round(plain, 4), "querycrux": round(ours, 4)} for query, plain, ours, *_ in some
        ]

    _, plain, ours, plain_empty, ours_empty = map(list, zip(*outcomes, strict=True))
    better = sorted((outcome for outcome in outcomes if outcome.gain > 1e-9), key=lambda outcome: -outcome.gain)
    worse = sorted((outcome for outcome in outcomes if outcome.gain < -1e-9), key=lambda outcome: outcome.gain)
    return {
        "queries": len(outcomes),
        "ndcg": figures(plain, ours),
        "empty_pages": figures(list(map(float, plain_empty)), list(map(float, ours_empty))),
        "better": len(better),
        "worse": len(worse),
        "gained_most": listed(better[:MOVERS]),
        "lost_most": listed(worse[:MOVERS]),
    }


def _interval(values: list[float], least: float) -> dict[str, float]:
    """By Student's t. Where all the values are equal, it is as wide as three that might have differed."""
    middle, count = mean(values), len(values)
    spread = stdev(values) if count > 1 else 0
    half = (1.96 + 2.4 / (count - 1) + 8 / (count - 1) ** 3) * spread / count**0.5 if spread else 3 / count
    bounds = {"value": middle, "low": max(least, middle - half), "high": min(1, middle + half)}
    return {name: round(bound, 4) for name, bound in bounds.items()}
