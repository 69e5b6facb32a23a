"""From each query's spans and their roles to its result: the filters of each item, and the words that are left."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from querycrux.base.examples import Mark
from querycrux.base.roles import ALSO, BRAND, MODEL, OTHER, PRICE, PRODUCT, REFUSED, WANTED
from querycrux.result import Filters, Result, Span
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.items import Items

_END = 2**31  # of any query


class Assemble:
    def __init__(self, stored: Stored) -> None:
        self._items = Items(stored.manifest["language"])

    def __call__(self, batch: Batch) -> None:
        batch.results, new = [], tuple.__new__  # twice as fast as the constructor
        for at, (text, marks, spans, first) in enumerate(
            zip(batch.texts, batch.marks, batch.spans, batch.centrals, strict=True)
        ):
            between, done, central, is_several = [], 0, None, False
            for mark, span in zip(marks, spans, strict=True):
                between.append(text[done : span.start])
                done = span.end
                if mark == first:
                    central = span
                elif first and mark.label == PRODUCT and mark.role in (WANTED, ALSO):
                    is_several = True
            between.append(text[done:])
            if is_several and first:
                items = self._several(batch, at, first)
            else:
                items = (filters_of(text, spans, central, *_numbers(batch, at, 0, _END)),)
            sort = batch.sorts[at][0] if at in batch.sorts else None
            found = text, central, tuple(spans), items[0], " ".join(" ".join(between).split())
            understood = batch.corrected.get(at), sort, batch.categories[at], items if central else (), batch.ranking
            batch.results.append(new(Result, found + understood))

    def _several(self, batch: Batch, at: int, first: Mark) -> tuple[Filters, ...]:
        """Each wanted product has the stretch of the query around it. A second mention is no new item."""
        marks, spans = batch.marks[at], dict(zip(batch.marks[at], batch.spans[at], strict=True))
        by_value = {spans[first].value: first}
        for mark in marks:
            if mark.label == PRODUCT and mark.role in (WANTED, ALSO) and mark.start > first.start:
                by_value.setdefault(spans[mark].value, mark)
        products = list(by_value.values())
        cuts = [0, *(self._items.cut(batch.normalized[at], marks, *pair) for pair in pairwise(products)), _END]
        shares: list[list[Span]] = [[] for _ in products]
        for mark in marks:
            shares[bisect_right(cuts, mark.start) - 1].append(spans[mark])
        return tuple(
            filters_of(batch.texts[at], share, spans[product], *_numbers(batch, at, *stretch))
            for product, share, stretch in zip(products, shares, pairwise(cuts), strict=True)
        )


def _numbers(batch: Batch, at: int, start: int, end: int) -> tuple[Filters | None, tuple[Filters, ...]]:
    """The last budget and all the measures in a stretch of a query."""
    price = None
    for mark, bounds in sorted(batch.prices[at].items()) if at in batch.prices else ():
        if start <= mark.start < end:
            price = bounds
    if at not in batch.measures:
        return price, ()
    return price, tuple(measure for place, measure in batch.measures[at] if start <= place < end)


def filters_of(
    text: str, spans: Sequence[Span], central: Span | None, price: Filters | None = None, measures: tuple = ()
) -> Filters:
    filters: dict[str, Any] = {}
    if central:
        filters[PRODUCT] = central.value
        if central.id is not None:
            filters["category_id"] = central.id
    excluded: dict[str, Any] = {}
    has_device = False
    for span in spans:
        if span is central:
            continue
        label, role = span.label, span.role
        if role == OTHER:
            has_device |= label in (BRAND, MODEL)
        elif role == REFUSED:
            # "Not the thick socks, the thin ones" rules out nothing that a filter can name.
            if not any(rival.role == WANTED and (rival.label, rival.value) == (label, span.value) for rival in spans):
                _add(excluded, label, span.value)
        elif not (central and label == PRODUCT) and not (price and label == PRICE):
            _add(filters, label, span.value)
    if price:
        filters[PRICE] = price
    if measures:
        filters["measures"] = measures
    if has_device and (devices := _devices(text, spans, central)):
        filters["fits"] = devices
    if excluded:
        filters["exclude"] = Filters(excluded)
    return Filters(filters)


def _add(values: dict[str, Any], label: str, value: str | int) -> None:
    if value not in (present := values.get(label, ())):
        values[label] = (*present, value)


def _devices(text: str, spans: Sequence[Span], central: Span | None) -> tuple[str, ...]:
    """Runs of another thing's brand and model. A brand alone counts only if it is no other named product's."""
    runs: list[list[Span]] = []
    for span in spans:
        if span.role == OTHER and span.label in (BRAND, MODEL):
            if runs and text[runs[-1][-1].end : span.start].strip() in ("", "的", "-"):
                runs[-1].append(span)
            else:
                runs.append([span])
    alone = not any(span.label == PRODUCT and span.role == OTHER for span in spans)
    devices = (run for run in runs if (central and alone) or any(span.label == MODEL for span in run))
    return tuple(dict.fromkeys(" ".join(str(span.value) for span in run) for run in devices))
