"""How a shop names the fields of its index."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from querycrux.base.errors import QueryError
from querycrux.base.roles import PRICE
from querycrux.languages.units import SIZES
from querycrux.search.plan import Plan, Range, Word

ENGINES = ("elasticsearch", "opensearch", "solr", "plan")
# The key in `fields` that each order sorts by, and its direction.
SORTS = {
    "cheapest": (PRICE, "asc"),
    "dearest": (PRICE, "desc"),
    "best_selling": ("sales", "desc"),
    "best_rated": ("rating", "desc"),
    "newest": ("date", "desc"),
}
MOST_TEXT_FIELDS = 12
_WORD_CLAUSES = 500  # of the 1,024 that a request may hold; the boosts have the rest
_NAME = re.compile(r"[^\s\"\\^(){}\[\]$]{1,200}")
_BOOSTED = re.compile(rf"({_NAME.pattern})(?:\^(\d+(?:\.\d+)?))?")


class Fields(NamedTuple):
    text: list[str]  # as given, each perhaps with a boost: title^3
    title: str  # the first of them with the highest boost
    named: Mapping[str, Any]
    measures: Mapping[str, str]  # by unit

    def order(self, plan: Plan) -> tuple[str, str] | None:
        """The field to sort by and the direction, if the plan has an order and the shop a field for it."""
        key, direction = SORTS.get(plan.sort or "", ("", ""))
        return (self.named[key], direction) if key in self.named else None

    def ranged(self, condition: Range, is_filter: bool) -> Range | None:
        """The condition on the index's own field, in that field's unit. A stale description must not filter."""
        described = None if is_filter else self.named.get("described")
        if condition.field == PRICE:
            field = self.named.get(PRICE) or (described and f"{described}.{PRICE}")
            return condition._replace(field=field) if field else None
        if condition.field not in SIZES:
            return None
        base, size = SIZES[condition.field]
        unit = next(
            (unit for unit in (condition.field, *self.measures) if unit in self.measures and SIZES[unit][0] == base),
            None,
        )
        if not (unit or described):
            return None
        field, factor = (
            (self.measures[unit], size / SIZES[unit][1]) if unit else (f"{described}.{measure_key(base)}", size)
        )
        return Range(field, *(bound and float(f"{bound * factor:.7g}") for bound in condition[1:]))

    def affordable(self, words: tuple[Word, ...]) -> list[Word]:
        """As many of the words as the engine's limit on clauses allows. Each field multiplies them."""
        kept: list[Word] = []
        left = _WORD_CLAUSES
        for word in words:
            if (room := left // len(self.text)) <= 0:
                break
            tokens = word.text.count(" ") + 1 if word.text.isascii() else len(word.text)
            kept.append(word if tokens <= room else word._replace(text=word.text[:room]))
            left -= (bool(word.weight) * tokens + len(word.forms)) * len(self.text) + len(word.synonyms)
        return kept


def measure_key(base_unit: str) -> str:
    return base_unit.replace(" ** ", "_")


def split_boost(field: str) -> tuple[str, float]:
    name, _, boost = field.partition("^")
    return name, float(boost or 1)


def check_fields(fields: object) -> Fields:
    """Raises QueryError, naming the key, unless `fields` is as docs/search.md describes it."""
    if not isinstance(fields, Mapping) or "text" not in fields:
        raise QueryError('fields must map "text" to the field or fields to search, as in {"text": "title"}')
    text = [fields["text"]] if isinstance(fields["text"], str) else fields["text"]
    if not isinstance(text, list | tuple) or not 0 < len(text) <= MOST_TEXT_FIELDS:
        raise QueryError(f'fields["text"] must be the name of a field, or a list of 1 to {MOST_TEXT_FIELDS} of them')
    for name in text:
        if not isinstance(name, str) or not _BOOSTED.fullmatch(name):
            raise QueryError(f'fields["text"] holds {name!r}, which is no name of a field, such as title or title^3')
    measures = fields.get("measures") or {}
    if not isinstance(measures, Mapping):
        raise QueryError('fields["measures"] must map units to number fields, as in {"inch": "screen_size"}')
    for unit in measures:
        if unit not in SIZES:
            raise QueryError(f'fields["measures"] has the unit {unit!r}: use one of {", ".join(SIZES)}')
    named = {key: name for key, name in fields.items() if key not in ("text", "measures") and name is not None}
    for key, name in (*named.items(), *measures.items()):
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise QueryError(f"fields maps {key!r} to {name!r}, which is no name of a field")
    return Fields(list(text), max(map(split_boost, text), key=lambda field: field[1])[0], named, measures)
