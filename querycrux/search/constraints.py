"""What a query asks of the shop's own fields: the boosts, and the few things that are safe to filter on."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from querycrux.base.roles import CATEGORY, PRICE, PRODUCT, REFUSED, WANTED
from querycrux.languages.en import searching as english
from querycrux.languages.zh import searching as chinese
from querycrux.result import SURE, Result, Span
from querycrux.search.plan import Boost, Condition, Range, Text, Value
from querycrux.search.vocabulary import EMPTY
from querycrux.search.weights import Weights
from querycrux.search.words import is_han

STATED = math.inf  # as `filter_above`: no guess is sure enough, so only what the shopper stated outright filters
LIKELY = 0.5  # the confidence from which a category's products are shown whatever their titles say
ROUGHLY, CLOSELY, EXACTLY = 0.25, 0.1, 0.01  # "about 100" favours 75 to 125, and 90 to 110 more
# Points that are set and not fitted, since so few judged searches refuse or limit anything, or meet such a field.
REFUSAL, LIMIT, BUDGET, MEASURE, ATTRIBUTE, DEVICE = 16, 10, 4, 2, 3, 4
MOST_SPANS, MOST_CATEGORIES = 8, 3


def boosts(result: Result, refused: list[Span], weights: Weights) -> Iterator[Boost]:
    # Where few products have a category, the right one may well lack it.
    trust = (result.ranking or EMPTY).filed ** 2
    for category in result.categories[:MOST_CATEGORIES]:
        points = weights.category * trust * category.confidence
        yield Boost("category", Value(CATEGORY, (category.path,)), points, category.confidence >= LIKELY)
    if (central := result.central) and central.known:
        yield Boost("category", _value(central), ATTRIBUTE * central.confidence, True)
    for span in _attributes(result):
        yield Boost("attribute", _value(span), ATTRIBUTE * span.confidence, True)
    for device in result.filters.get("fits", ())[:MOST_SPANS]:
        yield Boost("attribute", Value("fits", (device,)), DEVICE)
    for span in refused[:MOST_SPANS]:
        if (name := str(span.value).strip()) and span.value in result.filters.get("exclude", {}).get(span.label, ()):
            points, denials = REFUSAL * span.confidence, chinese.DENIALS if is_han(name) else english.DENIALS
            yield Boost("refused", Text(tuple(dict.fromkeys([name, span.text.lower()]))), -points)
            yield Boost("refused", _value(span), -points)
            yield Boost("denial", Text(tuple(form.format(name) for form in denials)), 1.5 * points)
    for measure in result.filters.get("measures", ())[:MOST_SPANS]:
        is_limit = "min" in measure or "max" in measure
        yield Boost("measure", _range(measure["unit"], measure, CLOSELY), LIMIT if is_limit else MEASURE)
    if isinstance(price := result.filters.get(PRICE), Mapping):
        yield Boost("price", _range(PRICE, price, ROUGHLY), BUDGET if "about" in price else LIMIT)
        if "about" in price:
            yield Boost("closely", _range(PRICE, price, CLOSELY), BUDGET)


def filters(result: Result, filter_above: float) -> Iterator[Condition]:
    price = result.filters.get(PRICE)
    prices = [span.confidence for span in result.spans if span.label == PRICE and span.role == WANTED]
    if isinstance(price, Mapping) and "about" not in price and min(prices, default=1) >= min(SURE, filter_above):
        yield _range(PRICE, price, 0)
    measures = [measure for measure in result.filters.get("measures", ()) if "about" not in measure]
    units = [measure["unit"] for measure in measures]
    # Two measures in one unit are a width and a height, or alternatives, and one field cannot answer both.
    yield from (_range(measure["unit"], measure, 0) for measure in measures if units.count(measure["unit"]) == 1)
    choices: dict[str, tuple[str, ...]] = {}
    for value in map(_value, guessed_filters(result, filter_above)):
        choices[value.field] = (*choices.get(value.field, ()), *value.any_of)
    yield from map(Value, choices, choices.values())
    if sure := [category for category in result.categories if category.confidence >= filter_above]:
        yield Value(CATEGORY, (sure[0].path,))


def exclusions(result: Result, filter_above: float) -> Iterator[Condition]:
    excluded = result.filters.get("exclude", {})
    refusals = [span for span in result.spans if span.role == REFUSED and span.value in excluded.get(span.label, ())]
    for span in refusals[:MOST_SPANS]:
        if span.known and span.confidence >= min(SURE, filter_above):
            yield _value(span)


def guessed_filters(result: Result, filter_above: float) -> list[Span]:
    """The wanted spans that are sure enough, and that the shop has.

    A query has one product but may have several attributes, whose risks add up, so each may run only half the risk.
    """
    central = [span for span in [result.central] if span and span.known and span.confidence >= filter_above]
    return central + [span for span in _attributes(result) if span.known and span.confidence >= (1 + filter_above) / 2]


def _attributes(result: Result) -> list[Span]:
    """Those of the first item."""
    return [
        span
        for span in result.spans
        if span.role == WANTED
        and span.label not in (PRODUCT, PRICE)
        and span.value in result.filters.get(span.label, ())
    ][:MOST_SPANS]


def _value(span: Span) -> Value:
    """An index may spell a value as the catalogue does, as the model does, or in another case."""
    if span.label == PRODUCT and span.id is not None:
        return Value("category_id", (span.id,))
    value = str(span.value)
    return Value(
        span.label, tuple(dict.fromkeys([value, value.lower(), value.title(), value.upper(), *span.spellings]))
    )


def _range(field: str, bounds: Mapping[str, Any], margin: float) -> Range:
    if "min" in bounds or "max" in bounds:
        return Range(field, bounds.get("min"), bounds.get("max"))
    middle, margin = (bounds["about"], margin) if "about" in bounds else (bounds["value"], EXACTLY)
    return Range(field, round(middle * (1 - margin), 6), round(middle * (1 + margin), 6))
