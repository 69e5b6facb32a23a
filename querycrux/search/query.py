"""An Elasticsearch or OpenSearch query from a result."""

from collections.abc import Mapping, Sequence
from typing import Any

from querycrux.base.roles import PRICE, PRODUCT, REFUSED, WANTED
from querycrux.result import SURE, Result, Span

Clause = dict[str, Any]

# Fixed bonuses, scaled by confidence. BM25 gives a short query some 5 to 30 points.
PRODUCT_BONUS, ATTRIBUTE_BONUS = 40, 5
ABOUT = 0.25  # "about 100" favours 75 to 125


def hard_filters(result: Result, filter_above: float = SURE) -> list[Span]:
    """The spans that are safe to filter on: wanted or refused, sure, and a value that the shop is known to have.

    A query has one product but may have several attributes, whose risks add up, so each may run only half the risk.
    """
    excluded = result.filters.get("exclude", {})
    return [
        span
        for span in result.spans
        if span.known and span.confidence >= (filter_above if span is result.central else (1 + filter_above) / 2)
        if span is result.central
        or (span.role == WANTED and span.label != PRODUCT)
        or (span.role == REFUSED and span.value in excluded.get(span.label, ()))
    ]


def search_query(
    result: Result, fields: Mapping[str, str | Sequence[str]], filter_above: float | None = SURE
) -> Clause:
    """The `query` of a search request.

    `fields` maps `text` to the fields to search, and any of `category_id`, `price`, `fits` and the labels to the
    shop's own keyword or number fields. With `filter_above=None`, nothing is filtered and everything only boosts.
    """
    searched = [fields["text"]] if isinstance(fields["text"], str) else list(fields["text"])

    def text(words: str, **options: str) -> Clause:
        return {"multi_match": {"query": words, "fields": searched, **options}}

    def exact(span: Span) -> Clause | None:
        by_id = span.label == PRODUCT and span.id is not None and "category_id" in fields
        field, value = (fields["category_id"], span.id) if by_id else (fields.get(span.label), span.value)
        return {"term": {field: value}} if field else None

    def mentions(span: Span) -> Clause:
        phrases = [text(name, type="phrase") for name in dict.fromkeys([span.text, str(span.value)])]
        return _any_of([*phrases, *filter(None, [exact(span)])])

    if not result.spans:
        return text(result.text)
    safe = [] if filter_above is None else [span for span in hard_filters(result, filter_above) if exact(span)]
    required: dict[str, list[Any]] = {}
    for span in safe:
        if span.role == WANTED:
            required.setdefault(span.label, []).append(exact(span))
    clauses: dict[str, list[Any]] = {
        "filter": [_any_of(choices) for choices in required.values()],
        "must_not": [exact(span) for span in safe if span.role == REFUSED],
        "should": [],
    }
    for span in result.spans:
        bonus = span.confidence * (PRODUCT_BONUS if span is result.central else ATTRIBUTE_BONUS)
        if span is result.central or (span.role == WANTED and span.label not in (PRODUCT, PRICE)):
            clauses["should"].append(_bonus(mentions(span), bonus))
        elif span.role == REFUSED and span not in safe:
            clauses["should"].append(_bonus({"bool": {"must_not": mentions(span)}}, bonus))
    for device in result.filters.get("fits", ()):
        fits = {"match": {fields["fits"]: {"query": device, "operator": "and"}}} if "fits" in fields else None
        clauses["should"].append(_bonus(fits or text(device, operator="and"), 2 * ATTRIBUTE_BONUS))
    if isinstance(price := result.filters.get(PRICE), Mapping) and PRICE in fields:
        within = {"range": {fields[PRICE]: _bounds(price)}}
        is_limit = filter_above is not None and "about" not in price
        clauses["filter" if is_limit else "should"].append(within if is_limit else _bonus(within, ATTRIBUTE_BONUS))
    kept = [span for span in result.spans if span.role != REFUSED and span.label != PRICE]
    names = dict.fromkeys(name for span in kept for name in (span.text, str(span.value)))
    if words := " ".join([*names, result.remainder]).strip():
        # What is in the right category need not repeat the shopper's words.
        wanted = _any_of([text(words), mentions(result.central)]) if result.central else text(words)
        clauses["must"] = [wanted]
    return {"bool": {"must": [{"match_all": {}}], **{kind: found for kind, found in clauses.items() if found}}}


def _any_of(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses, "minimum_should_match": 1}}


def _bonus(clause: Clause, points: float) -> Clause:
    return {"constant_score": {"filter": clause, "boost": round(points, 2)}}


def _bounds(price: Mapping[str, float]) -> dict[str, float]:
    if "about" in price:
        return {"gte": price["about"] * (1 - ABOUT), "lte": price["about"] * (1 + ABOUT)}
    return {name: price[bound] for bound, name in (("min", "gte"), ("max", "lte")) if bound in price}
