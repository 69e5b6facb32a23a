"""From spans and their roles to filters."""

from collections.abc import Mapping, Sequence
from typing import Any

from querycrux.base.roles import BRAND, MODEL, OTHER, PRICE, PRODUCT, REFUSED, WANTED
from querycrux.result import SURE, Filters, Result, Span
from querycrux.steps.batch import Batch, Stored

LIKELY = 0.7


class Assemble:
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None:
        batch.results = []
        for at, (text, spans, central) in enumerate(zip(batch.texts, batch.spans, batch.centrals, strict=True)):
            prices = list(batch.prices.get(at, {}).values())
            result = result_of(
                text, spans, central and spans[batch.marks[at].index(central)], prices[-1] if prices else None
            )
            if at in batch.measures:
                measures = tuple(measure for _, measure in batch.measures[at])
                result = result._replace(filters=Filters({**result.filters, "measures": measures}))
            sort = batch.sorts[at][0] if at in batch.sorts else None
            items = (result.filters,) if central else ()
            batch.results.append(
                Result(*result[:5], batch.corrected.get(at), sort, batch.categories[at], items, batch.ranking)
            )


def result_of(text: str, spans: Sequence[Span], central: Span | None, price: Mapping[str, float] | None) -> Result:
    if central and len(spans) > 1:
        spans = _doubting_devices(spans, central)
    filters: dict[str, Any] = {}
    if central:
        filters[PRODUCT] = central.value
        if central.id is not None:
            filters["category_id"] = central.id
    excluded: dict[str, Any] = {}
    between, done, has_device = [], 0, False
    for span in spans:
        label, _, start, end, value, role, *_ = span
        between.append(text[done:start])
        done = end
        if role == OTHER:
            has_device |= label in (BRAND, MODEL)
        elif role == REFUSED:
            # "Not the thick socks, the thin ones" rules out nothing that a filter can name.
            if not any(rival.role == WANTED and (rival.label, rival.value) == (label, value) for rival in spans):
                _add(excluded, label, value)
        elif not (central and label == PRODUCT) and not (price and label == PRICE):
            _add(filters, label, value)
    if price:
        filters[PRICE] = Filters(price)
    if has_device and (devices := _devices(text, spans, central)):
        filters["fits"] = devices
    if excluded:
        filters["exclude"] = Filters(excluded)
    remainder = " ".join(" ".join([*between, text[done:]]).split())
    return Result(text, central, tuple(spans), Filters(filters), remainder)


def _doubting_devices(spans: Sequence[Span], central: Span) -> list[Span]:
    """An unsure model before the product is taken as a device to fit, and so is an unsure brand before such a model.

    The two mistakes aren't equal: a needless `fits` only boosts, and a phone's brand as a filter hides its cases.
    """
    settled = list(spans)
    for at in range(len(spans) - 2, -1, -1):
        span, following = settled[at], settled[at + 1]
        if span.label == MODEL:
            is_device = span.confidence < LIKELY and span.start < central.start
        else:
            before_device = following.label == MODEL and following.role == OTHER and following.start <= span.end + 1
            is_device = before_device and span.label == BRAND and span.confidence < SURE
        if is_device and span.role == WANTED:
            settled[at] = span._replace(role=OTHER, confidence=min(span.confidence, 0.5))
    return settled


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
