"""Whether a candidate may replace the current model, and what would change if it did."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from querycrux.base.examples import Example
from querycrux.evaluation.scoring import score
from querycrux.model import Model
from querycrux.result import SURE, Result, Span
from querycrux.text.normalize import MAX_QUERY_LENGTH, squeeze
from querycrux.training.params import Gate

COMPARED_QUERIES, LISTED_CHANGES = 20_000, 30


class Change(NamedTuple):
    query: str
    searches: int
    before: str
    after: str


class Verdict(NamedTuple):
    objections: list[str]
    figures: dict[str, dict[str, float]]  # each figure for the current model and the candidate
    changes: list[Change]  # the most searched queries whose answer would change
    new_terms: list[str]


def judge(
    current: Model, candidate: Model, test: Sequence[Example], traffic: pa.Table, clicks: pa.Table, params: Gate
) -> Verdict:
    """`clicks` are the held-out ones, which no model has learned from."""
    models = {"current": current, "candidate": candidate}
    figures: dict[str, dict[str, float]] = {}
    objections = []

    def compare(name: str, values: dict[str, float], tolerance: float) -> None:
        figures[name] = values
        if values["candidate"] < values["current"] - tolerance:
            objections.append(f"{name} falls from {values['current']:.3f} to {values['candidate']:.3f}")

    if test:
        texts = [row.text for row in test]
        scores = {name: score(test, model.parse_many(texts), candidate.domain) for name, model in models.items()}
        if "central" in scores["candidate"]:
            compare("central", {name: found["central"]["value"] for name, found in scores.items()}, params.tolerance)
        compare("span_f1", {name: found["span_f1"] for name, found in scores.items()}, params.tolerance)
    if candidate.domain.is_shop and len(clicks) >= params.least_queries:
        compare(
            "click_agreement", {name: _agreement(model, clicks) for name, model in models.items()}, params.tolerance
        )

    queries, counts = _queries(traffic), traffic["count"].to_pylist()[:COMPARED_QUERIES]
    before, after = (model.parse_many(queries) for model in models.values())
    changed = [row for row in zip(before, after, counts, strict=True) if _answer(row[0]) != _answer(row[1])]
    if queries:
        figures["unsure_share"] = {
            name: round(
                sum(n for result, n in zip(results, counts, strict=True) if not _is_sure(result)) / sum(counts), 3
            )
            for name, results in zip(models, (before, after), strict=True)
        }
        # Changing an unsure answer is what learning looks like, so only sure ones count against a candidate.
        overturned = sum(count for old, new, count in changed if _is_sure(old) and _overturns(old, new)) / sum(counts)
        figures["overturned_share"] = {"candidate": round(overturned, 3)}
        if len(queries) >= params.least_queries and overturned > params.most_changed:
            objections.append(f"sure answers to {overturned:.0%} of the traffic would change")
    changed.sort(key=lambda row: -row[2])
    known = {span.value for result in before for span in result.spans}
    new_terms = dict.fromkeys(str(span.value) for _, new, _ in changed for span in new.spans if span.value not in known)
    changes = [Change(old.text, count, _answer(old), _answer(new)) for old, new, count in changed[:LISTED_CHANGES]]
    return Verdict(objections, figures, changes, list(new_terms)[:LISTED_CHANGES])


def _queries(table: pa.Table) -> list[str]:
    return [text[:MAX_QUERY_LENGTH] for text in table["text"][:COMPARED_QUERIES].to_pylist()]


def _deciding(result: Result) -> Sequence[Span]:
    return [result.central] if result.central else result.spans


def _answer(result: Result) -> str:
    return result.central.text if result.central else ", ".join(f"{span.label}: {span.text}" for span in result.spans)


def _is_sure(result: Result) -> bool:
    return bool(result.spans) and all(span.confidence >= SURE for span in _deciding(result))


def _overturns(old: Result, new: Result) -> bool:
    """A product that gains or loses a modifier is still the same answer."""
    return not (old.central and new.central and old.central.end == new.central.end)


def _agreement(model: Model, clicks: pa.Table) -> float:
    """The share of clicks on something whose title or category names the central product."""
    agreeing = total = 0
    for result, click in zip(model.parse_many(_queries(clicks)), clicks[:COMPARED_QUERIES].to_pylist(), strict=True):
        names = (result.central.text, str(result.central.value)) if result.central else ()
        agreeing += click["count"] * any(squeeze(name) in squeeze(click["click"]) for name in names)
        total += click["count"]
    return round(agreeing / total, 3)
