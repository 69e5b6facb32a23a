"""A plan as a request to Elasticsearch or OpenSearch."""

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
            # No score may be negative, so a penalty is a bonus for all the other products.
            bonus = _bonus(clause, points) if points > 0 else _bonus({"bool": {"must_not": clause}}, -points)
            (finding if finds and plan.words else boosting).append(bonus)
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
    if word.forms:
        held = _bonus(_phrases(word.forms, fields.text), word.points)
        synonyms = [_bonus(_phrases((synonym,), [fields.title]), points) for synonym, points in word.synonyms]
        clauses.append({"dis_max": {"queries": [held, *synonyms]}} if synonyms else held)
    return clauses


def _condition(condition: Condition, fields: Fields, is_filter: bool = False) -> Clause | None:
    """None if the shop has no field for it."""
    match condition:
        case Text(any_of, slop):
            return _phrases(any_of, [fields.title], slop)
        case Described(part, any_of) if "described" in fields.named:
            return {"terms": {f"{fields.named['described']}.{part}": list(any_of)}}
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
    close = f'"~{slop}' if slop else '"'
    quoted = "|".join(['"' + phrase.replace("\\", "\\\\").replace('"', '\\"') + close for phrase in phrases])
    return {"simple_query_string": {"query": quoted, "fields": names, "lenient": True}}


def _bonus(clause: Clause, points: float) -> Clause:
    return {"constant_score": {"filter": clause, "boost": points}}
