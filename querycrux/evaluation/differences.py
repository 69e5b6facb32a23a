"""How two models' answers to one query differ, in each thing that a search acts on."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from querycrux.base.roles import PRICE, PRODUCT, WANTED
from querycrux.result import SURE, Result, Span

LIKELY_CATEGORY = 0.5

# Whether the new answer overturns the old one. None where the old one is sure of nothing of that kind.
Rule = Callable[[Result, Result], bool | None]


def is_sure(result: Result) -> bool:
    deciding = [result.central] if result.central else result.spans
    return bool(deciding) and all(span.confidence >= SURE for span in deciding)


def _any(findings: list[bool]) -> bool | None:
    return any(findings) if findings else None


def _sure_spans(result: Result) -> list[Span]:
    return [span for span in result.spans if span.confidence >= SURE]


def _same_spans(old: Result, new: Result) -> Iterator[tuple[Span, Span]]:
    """A product is tied only to a sure category, so it is left out where that category merely grows less sure."""
    stays = bool(old.categories and new.categories) and old.categories[0][:2] == new.categories[0][:2]
    spans = (span for span in new.spans if span.known or span.label != PRODUCT or not stays)
    found = {(span.label, span.start, span.end): span for span in spans}
    return ((span, found[place]) for span in old.spans if (place := (span.label, span.start, span.end)) in found)


def _product(old: Result, new: Result) -> bool | None:
    """A product that gains or loses a modifier is still the same answer."""
    if not (old.central and is_sure(old)):
        return None
    return not (new.central and new.central.end == old.central.end)


def _items(old: Result, new: Result) -> bool | None:
    return len(new.items) != len(old.items) if len(old.items) > 1 and is_sure(old) else None


def _attribute(old: Result, new: Result) -> bool | None:
    found = {(span.label, span.value) for span in new.spans}
    return _any([(s.label, s.value) not in found for s in _sure_spans(old) if s.label not in (PRODUCT, PRICE)])


def _role(old: Result, new: Result) -> bool | None:
    """Nearly all spans are wanted, so only those that one of the models sets apart are counted."""
    roles = {span.end: span.role for span in new.spans}
    pairs = [(span.role, roles.get(span.end)) for span in _sure_spans(old)]
    return _any([before != after for before, after in pairs if before != WANTED or after not in (WANTED, None)])


def _value(old: Result, new: Result) -> bool | None:
    """Values and ids are looked up and not guessed, so they count however unsure their span is."""
    return _any([not b.known or a.value != b.value for a, b in _same_spans(old, new) if a.known])


def _id(old: Result, new: Result) -> bool | None:
    ids = {category.path: category.id for category in new.categories}
    pairs = [(before.id, after.id) for before, after in _same_spans(old, new)]
    pairs += [(first.id, ids[first.path]) for first in old.categories[:1] if first.path in ids]
    return _any([before != after for before, after in pairs if before is not None])


def _category(old: Result, new: Result) -> bool | None:
    """A sure category must stay first, and a likely one must stay listed."""
    if not old.categories or (first := old.categories[0]).confidence < LIKELY_CATEGORY:
        return None
    rivals = new.categories[:1] if first.confidence >= SURE else new.categories
    return first.path not in [category.path for category in rivals]


# Most queries have none of these, and that is an answer too.
OPTIONAL: dict[str, Callable[[Result], object]] = {
    "correction": lambda result: result.corrected,
    "price": lambda result: tuple(filter(None, (item.get(PRICE) for item in (result.filters, *result.items[1:])))),
    "measure": lambda result: result.filters.get("measures"),
    "sort": lambda result: result.sort,
}


def _stays(part: Callable[[Result], object]) -> Rule:
    return lambda old, new: part(old) != part(new) if part(old) else None


RULES: dict[str, Rule] = {
    "product": _product,
    "second_item": _items,
    "attribute": _attribute,
    "role": _role,
    "value": _value,
    "id": _id,
    "category": _category,
    **{kind: _stays(part) for kind, part in OPTIONAL.items()},
}


def gained(old: Result, new: Result) -> set[str]:
    """What the new answer adds to a query that the old one was sure of: a price, say, where there was none."""
    kinds = {kind for kind, part in OPTIONAL.items() if part(new) and not part(old)}
    if len(new.items) > len(old.items) == 1:
        kinds.add("second_item")
    return kinds if is_sure(old) else set()


class Change(NamedTuple):
    query: str
    searches: int
    kinds: list[str]  # the sure answers that are overturned; empty if only unsure ones change
    before: str
    after: str


def in_words(result: Result) -> str:
    """All that a search acts on, in one line."""
    parts = [" and ".join(map(_item_in_words, result.items or [result.filters]))]
    parts += [f"in {first.path}" + f" ({first.id})" * bool(first.id) for first in result.categories[:1]]
    parts += [f"read as {result.corrected}"] if result.corrected else []
    return "; ".join([*parts, f"{result.sort} first"] if result.sort else parts)


def _item_in_words(filters: dict) -> str:
    def plain(value: object) -> str:
        if isinstance(value, tuple):
            return " / ".join(map(plain, value))
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)

    rest = [f"{label}: {plain(value)}" for label, value in filters.items() if label != PRODUCT]
    return ", ".join([plain(filters.get(PRODUCT, "no product")), *rest])
