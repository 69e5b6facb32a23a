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
    finding = [_lucene(" ".join(clause for word in words for clause in _word(word, fields)) or "*:*")]
    boosting: list[Clause] = []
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
            return _range(within, is_own=within.field in (*fields.named.values(), *fields.measures.values()))
    return None


def _range(within: Range, is_own: bool) -> Clause:
    """The shop's own field may hold integers, and then [a TO b] refuses a fraction, which a function takes."""
    field, bounds = _escaped(within.field), {"l": within.min, "u": within.max}
    if not is_own or all(bound is None or bound == int(bound) for bound in bounds.values()):
        low, high = ("*" if bound is None else f"{bound:f}".rstrip("0").rstrip(".") for bound in bounds.values())
        return _lucene(f"{field}:[{low} TO {high}]")
    given = {name: str(bound) for name, bound in bounds.items() if bound is not None}
    function = {"frange": {"query": f'sum(field("{within.field}"),0)', **given}}
    return {"bool": {"filter": [_lucene(f"{field}:[* TO *]"), function]}}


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
