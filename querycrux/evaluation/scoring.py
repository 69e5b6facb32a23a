"""Scores of answers against labelled rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import sqrt
from typing import Any

from querycrux.base.examples import ATTRIBUTE_ROLES, OTHER_PRODUCTS, Domain, Example, Mark
from querycrux.base.roles import ALSO, PRODUCT, WANTED
from querycrux.result import SURE, Result

MOST_EXTRA_CHARACTERS, MOST_EXTRA_WORDS = 4, 2

_WORD = re.compile(r"[A-Za-z0-9]+|\S")

Key = tuple[int, int, int, str, str]  # row, start, end, label, role
Range = tuple[int, int] | None
Scores = dict[str, Any]


def names_central(row: Example, start: int, end: int) -> bool:
    """The answer ends where a wanted mention ends, is no fragment nor much longer, and overlaps no other product."""
    if any(Mark(start, end, PRODUCT).overlaps(mark) for mark in row.products if not mark.is_central):
        return False
    is_chinese = bool(re.search("[\u4e00-\u9fff]", row.text))
    for mark in row.centrals:
        extra = row.text[start : mark.start]
        if start > mark.start:
            fits = end - start > 1 if is_chinese else not row.text[start - 1].isalnum()
        else:
            fits = len(extra) <= MOST_EXTRA_CHARACTERS if is_chinese else len(extra.split()) <= MOST_EXTRA_WORDS
        if fits and end == mark.end:
            return True
    return False


def product_count(row: Example) -> int:
    """The wanted product and the distinct others, up to 4."""
    return min(4, 1 + len({row.text[mark.start : mark.end] for mark in row.products if not mark.is_central}))


def share(hits: Sequence[bool]) -> Scores:
    """A proportion with its 95% Wilson interval."""
    rows, value, z = len(hits), sum(hits) / len(hits), 1.96
    middle, half = value + z * z / (2 * rows), z * sqrt(value * (1 - value) / rows + (z / (2 * rows)) ** 2)
    low, high = (round((middle + side * half) / (1 + z * z / rows), 3) for side in (-1, 1))
    return {"value": round(value, 3), "low": abs(low), "high": high, "rows": rows}


def central_scores(rows: Sequence[Example], answers: Sequence[Range]) -> Scores:
    """`right` is the share of all rows answered rightly, and `central` that of the rows that want a product."""
    hits = defaultdict(list)
    for row, answer in zip(rows, answers, strict=True):
        is_right = names_central(row, *answer) if answer else not row.centrals
        is_exact = any(tuple(answer) == mark[:2] for mark in row.centrals) if answer else is_right
        hits["right"].append(is_right)
        hits["right_exact"].append(is_exact)
        if not row.centrals:
            hits["no_product"].append(is_right)
            continue
        hits["central"].append(is_right)
        hits["central_exact"].append(is_exact)
        if (count := product_count(row)) > 1:
            hits[f"central_{count}"].append(is_right)
            hits["central_multi"].append(is_right)
    return {name: share(hits[name]) for name in sorted(hits)}


def f_scores(gold: set[Any], found: set[Any]) -> Scores:
    right = len(gold & found)
    ratios = {"precision": (right, len(found)), "recall": (right, len(gold)), "f1": (2 * right, len(gold) + len(found))}
    return {name: round(part / whole, 4) if whole else 0.0 for name, (part, whole) in ratios.items()}


def span_scores(rows: Sequence[Example], answers: Sequence[Sequence[Mark]]) -> Scores:
    """Exact spans, as conlleval counts them, with roles. What a row's file leaves unlabelled isn't judged."""

    def keys(marked: Sequence[Sequence[Mark]]) -> set[Key]:
        return {
            (at, *mark[:3], _role(row, mark))
            for at, (row, marks) in enumerate(zip(rows, marked, strict=True))
            for mark in marks
            if mark.label not in row.unlabelled
            if mark.label != PRODUCT or mark.is_central or OTHER_PRODUCTS not in row.unlabelled
        }

    gold, found = keys([row.marks for row in rows]), keys(answers)
    overall, counts = f_scores(gold, found), Counter(key[3] for key in gold)
    return {
        **{f"span_{name}": value for name, value in overall.items()},
        "untyped_f1": f_scores({key[:3] for key in gold}, {key[:3] for key in found})["f1"],
        "sentence": round(1 - len({key[0] for key in gold ^ found}) / len(rows), 4),
        **{f"sentence_{name}": value for name, value in f_scores(_by_row(gold), _by_row(found)).items()},
        **{f"word_{name}": value for name, value in f_scores(_by_word(gold, rows), _by_word(found, rows)).items()},
        "labels": {
            label: f_scores(*({key for key in side if key[3] == label} for side in (gold, found))) | {"spans": count}
            for label, count in sorted(counts.items())
        },
    }


def _role(row: Example, mark: Mark) -> str:
    is_unlabelled = ATTRIBUTE_ROLES in row.unlabelled and mark.label != PRODUCT
    return WANTED if is_unlabelled or mark.role == ALSO else mark.role


def _by_row(keys: set[Key]) -> set[frozenset[Key]]:
    """Each row that has spans, as one item that is right only if all of them are."""
    return {frozenset(spans) for _, spans in groupby(sorted(keys), lambda key: key[0])}


def _by_word(keys: set[Key], rows: Sequence[Example]) -> set[tuple[int, int, str]]:
    """Each labelled word, or Chinese character."""
    return {
        (at, word.start(), label)
        for at, start, end, label, _ in keys
        for word in _WORD.finditer(rows[at].text, start, end)
    }


def central_range(result: Result) -> Range:
    return result.central and (result.central.start, result.central.end)


def marks_of(result: Result, domain: Domain) -> list[Mark]:
    return [Mark(span.start, span.end, span.label, span.role) for span in result.spans if span.label in domain.labels]


def score(rows: Sequence[Example], results: Sequence[Result], domain: Domain) -> Scores:
    scores = {"rows": len(rows), **span_scores(rows, [marks_of(result, domain) for result in results])}
    if domain.is_shop:
        scores |= central_scores(rows, list(map(central_range, results)))
        answers = [(row, result.central) for row, result in zip(rows, results, strict=True)]
        sure = [(row, central) for row, central in answers if central and central.confidence >= SURE]
        if sure and (wanting := sum(bool(row.centrals) for row in rows)):
            scores["sure_right"] = share([names_central(row, central.start, central.end) for row, central in sure])
            scores["sure_coverage"] = round(sum(bool(row.centrals) for row, _ in sure) / wanting, 3)
    return scores
