"""A plan as a request to Solr's JSON Request API."""

import re
from collections.abc import Iterable
from typing import Any

from querycrux.base.roles import CATEGORY
from querycrux.search.fields import Fields, split_boost
from querycrux.search.plan import Condition, Described, Plan, Range, Text, Value, Word

Clause = dict[str, Any]
_SPECIAL = re.compile(r"[^\w ]")
_MOST_PHRASES = 12  # each is a clause; the other spellings of a value are looked up together


def request(plan: Plan, fields: Fields) -> Clause:
    order = fields.order(plan)
    plan = plan.in_tiers() if order else plan
    words = fields.affordable(plan.words)
    finding, boosting = [_lucene(" ".join(clause for word in words for clause in _word(word, fields)) or "*:*")], []
    for _, condition, points, finds in plan.boosts:
        if clause := _condition(condition, fields):
            (finding if finds else boosting).append(_bonus(clause, points))
    for word in words:
        for boost in word.boosts:
            if clause := _condition(boost.condition, fields):
                held = _lucene(_phrases(fields.title, [*word.forms, *dict(word.synonyms)]))
                boosting.append(_bonus({"bool": {"filter": [held, clause]}}, boost.points))
    clauses = {
        "must": [{"bool": {"should": finding}}],
        "should": boosting,
        "filter": [clause for condition in plan.filters if (clause := _condition(condition, fields, True))],
        "must_not": [clause for condition in plan.exclusions if (clause := _condition(condition, fields, True))],
    }
    body: Clause = {"query": {"bool": {kind: some for kind, some in clauses.items() if some}}}
    if order:
        field, direction = order
        body["sort"] = f"score desc, exists({field}) desc, {field} {direction}"
    return body


def plain(text: str, fields: Fields) -> Clause:
    """The request that a shop would make without querycrux."""
    return {"query": _lucene(_scored(text, fields))}


def _word(word: Word, fields: Fields) -> Iterable[str]:
    if word.weight:
        yield f"({_scored(word.text, fields)})^{word.weight}"
    if word.forms:
        held = " ".join(_phrases(split_boost(field)[0], word.forms) for field in fields.text)
        yield f"({held})^={word.points}"
        for synonym, points in word.synonyms:
            yield f"(+{(phrase := _phrases(fields.title, [synonym]))} -({held}))^={points}"
            held += f" {phrase}"


def _bonus(clause: Clause, points: float) -> Clause:
    """No score may be negative, so a penalty is a bonus for all the other products."""
    if points > 0 and "lucene" in clause:
        return _lucene(f"({clause['lucene']['query']})^={points:.2f}")
    return {"bool": {"must": _lucene(f"(*:*)^={abs(points):.2f}"), "filter" if points > 0 else "must_not": clause}}


def _scored(text: str, fields: Fields) -> str:
    words = _escaped(" ".join(text.lower().split())) or '""'
    return " ".join(f"{_escaped(name)}:({words})^{boost}" for name, boost in map(split_boost, fields.text))


def _condition(condition: Condition, fields: Fields, is_filter: bool = False) -> Clause | None:
    """None if the shop has no field for it."""
    match condition:
        case Text(any_of, slop):
            return _lucene(_phrases(fields.title, any_of, slop))
        case Described(part, any_of) if "described" in fields.named:
            return _lucene(_phrases(f"{fields.named['described']}.{part}", any_of))
        case Value(key, any_of) if key in fields.named:
            return _value(fields.named[key], any_of, key == CATEGORY)
        case Range() if within := fields.ranged(condition, is_filter):
            low, high = ("*" if bound is None else f"{bound:f}" for bound in within[1:])
            if is_filter or within.field in (*fields.named.values(), *fields.measures.values()):
                # A function's range takes a fraction whatever the field's type, where [a TO b] refuses it for integers.
                bounds = {name: bound for name, bound in (("l", low), ("u", high)) if bound != "*"}
                field = _escaped(within.field)
                return {
                    "bool": {"filter": [_lucene(f"{field}:[* TO *]"), {"frange": {"query": within.field, **bounds}}]}
                }
            return _lucene(f"{_escaped(within.field)}:[{low} TO {high}]")
    return None


def _value(field: str, spellings: tuple[str, ...], is_path: bool) -> Clause:
    if is_path:
        below = " ".join(f"{_escaped(field)}:" + _escaped(f"{path} > ").replace(" ", "\\ ") + "*" for path in spellings)
        return _lucene(f"{_phrases(field, spellings)} {below}")
    # Only this parser takes a word for a field of numbers without failing.
    quoted = " ".join(f'"{_escaped(spelling)}"' for spelling in spellings[:_MOST_PHRASES])
    lenient = {"edismax": {"query": quoted, "qf": field, "mm": "1", "q.op": "OR", "pf": "", "bq": "", "bf": ""}}
    # Solr would expand ${...} as a macro, and this parser has no way to escape it.
    rest = "\t".join(spelling for spelling in spellings[_MOST_PHRASES:] if "${" not in spelling)
    return (
        {"bool": {"should": [lenient, {"terms": {"f": field, "query": rest, "separator": "\t"}}]}} if rest else lenient
    )


def _phrases(field: str, phrases: Iterable[str], slop: int = 0) -> str:
    close = f'"~{slop}' if slop else '"'
    return f"{_escaped(field)}:(" + " ".join(f'"{_escaped(phrase)}{close}' for phrase in phrases) + ")"


def _escaped(text: str) -> str:
    return text if text.isalnum() else _SPECIAL.sub(r"\\\g<0>", text)


def _lucene(query: str) -> Clause:
    return {"lucene": {"query": query, "q.op": "OR"}}
