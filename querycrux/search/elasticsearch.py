"""A plan as a request to Elasticsearch or OpenSearch."""

from functools import lru_cache
from typing import Any

from querycrux.base.roles import CATEGORY
from querycrux.search.fields import Fields
from querycrux.search.plan import Condition, Described, Plan, Range, Text, Value, Word

Clause = dict[str, Any]
_MOST_PHRASES = 12  # each is a clause; the other spellings of a value are looked up together


def request(plan: Plan, fields: Fields) -> Clause:
    if not (order := fields.order(plan)):
        return {"query": query(plan, fields)}
    field, direction = order
    sort = ["_score", {field: {"order": direction, "missing": "_last", "unmapped_type": "double"}}]
    return {"query": query(plan.in_tiers(), fields), "sort": sort}


def query(plan: Plan, fields: Fields) -> Clause:
    finding = [clause for word in fields.affordable(plan.words) for clause in _word(word, fields)]
    boosting: list[Clause] = []
    for _, condition, points, finds in plan.boosts:
        if clause := _condition(condition, fields):
            (finding if finds and plan.words else boosting).append(_bonus(clause, points))
    clauses = {
        "must": [{"bool": {"should": finding}} if finding else {"match_all": {}}],
        "should": boosting,
        "filter": [clause for condition in plan.filters if (clause := _condition(condition, fields, True))],
        "must_not": [clause for condition in plan.exclusions if (clause := _condition(condition, fields, True))],
    }
    return {"bool": {kind: some for kind, some in clauses.items() if some}}


def plain(text: str, fields: Fields) -> Clause:
    """The request that a shop would make without querycrux."""
    return {"query": {"multi_match": {"query": text, "fields": fields.text, "lenient": True}}}


def _word(word: Word, fields: Fields) -> list[Clause]:
    clauses: list[Clause] = []
    if word.weight:
        clauses.append(
            {"multi_match": {"query": word.text, "fields": fields.text, "boost": word.weight, "lenient": True}}
        )
    if not word.forms:
        return clauses
    boosts = [(clause, boost.points) for boost in word.boosts if (clause := _condition(boost.condition, fields))]
    # A penalty is rendered as a bonus for the rest, so the word's own points go down by as much.
    penalties = sum(min(points, 0) for _, points in boosts) if boosts else 0
    held = _bonus(_phrases(word.forms, fields.text), max(word.points + penalties, 0))
    if word.synonyms:
        near = [_bonus(_phrases((text,), [fields.title]), max(points + penalties, 0)) for text, points in word.synonyms]
        held = {"dis_max": {"queries": [held, *near]}}
    return [*clauses, {"bool": {"must": held, "should": [_bonus(*boost) for boost in boosts]}} if boosts else held]


def _condition(condition: Condition, fields: Fields, is_filter: bool = False) -> Clause | None:
    """None if the shop has no field for it."""
    match condition:
        case Described():
            if field := fields.named.get("described"):
                return {"terms": {f"{field}.{condition.part}": list(condition.any_of)}}
        case Text():
            return _phrases(condition.any_of, [fields.title], condition.slop)
        case Value(key, any_of) if key in fields.named:
            return _value(fields.named[key], any_of, key == CATEGORY)
        case Range() if within := fields.ranged(condition, is_filter):
            bounds = {name: bound for name, bound in (("gte", within.min), ("lte", within.max)) if bound is not None}
            return {"range": {within.field: bounds}}
    return None


def _value(field: str, spellings: tuple[str, ...], is_path: bool) -> Clause:
    """A phrase is the whole of a keyword, any part of a text, and leniently nothing in a field of numbers."""
    choices = [_phrases(spellings[:_MOST_PHRASES], [field])]
    if is_path:
        choices += [{"prefix": {field: f"{path} > "}} for path in spellings]
    if rest := list(spellings[_MOST_PHRASES:]):
        choices += [{"terms": {name: rest}} for name in (field, f"{field}.keyword")]
    return choices[0] if len(choices) == 1 else {"bool": {"should": choices}}


def _phrases(phrases: tuple[str, ...], names: list[str], slop: int = 0) -> Clause:
    return {"simple_query_string": {"query": _quoted(phrases, slop), "fields": names, "lenient": True}}


@lru_cache(maxsize=20_000)
def _quoted(phrases: tuple[str, ...], slop: int) -> str:
    close = f'"~{slop}' if slop else '"'
    return "|".join('"' + phrase.replace("\\", "\\\\").replace('"', '\\"') + close for phrase in phrases)


def _bonus(clause: Clause, points: float) -> Clause:
    """No score may be negative, so a penalty is a bonus for all the other products."""
    if points < 0:
        clause, points = {"bool": {"must_not": clause}}, -points
    return {"constant_score": {"filter": clause, "boost": round(points, 2)}}
