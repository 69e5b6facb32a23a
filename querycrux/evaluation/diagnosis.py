"""Why the scores are what they are: the errors, seen against unseen terms, and calibration."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import mean
from typing import Any

from querycrux.base.examples import Example, Mark
from querycrux.evaluation.scoring import central_range, central_scores, marks_of, names_central, span_scores
from querycrux.model import Model
from querycrux.text.normalize import squeeze

LISTED_ERRORS = 100
BANDS = (0.95, 0.9, 0.8, 0.6, 0.0)


def diagnose(model: Model, rows: Sequence[Example], train: Sequence[Example]) -> dict[str, Any]:
    results = model.parse_many(row.text for row in rows)
    found = [marks_of(result, model.domain) for result in results]
    errors, bands = [], defaultdict(list)
    for row, result, marks in zip(rows, results, found, strict=True):
        if model.domain.is_shop:
            scores = central_scores([row], [central_range(result)])
            is_right = (scores.get("central") or scores["no_product"])["value"]
            answers = [(c.confidence, names_central(row, c.start, c.end)) for c in [result.central] if c]
        else:
            is_right, gold = span_scores([row], [marks])["sentence"], {mark[:3] for mark in row.marks}
            answers = [(span.confidence, (span.start, span.end, span.label) in gold) for span in result.spans]
        if not is_right:
            errors.append({"gold": _stretches(row.text, row.marks), "found": _stretches(row.text, marks)})
        for answer in answers:
            bands[next(band for band in BANDS if answer[0] >= band)].append(answer)
    seen = {(mark.label, squeeze(row.text[mark.start : mark.end])) for row in train for mark in row.marks}
    seen |= {(label, term) for label, terms in model.lexicon.terms.items() for term in terms}
    return {
        "error_count": len(errors),
        "errors": errors[:: 1 + len(errors) // LISTED_ERRORS],
        "calibration": [
            {
                "from": band,
                "answers": len(answers),
                "stated": mean(c for c, _ in answers),
                "right": mean(r for _, r in answers),
            }
            for band, answers in sorted(bands.items())
        ],
        **{name: _by_label(rows, found, seen, name == "seen") for name in ("seen", "unseen") if rows},
    }


def _by_label(rows: Sequence[Example], found: Sequence[Sequence[Mark]], seen: Collection[object], is_seen: bool) -> Any:
    def kept(row: Example, marks: Sequence[Mark]) -> tuple[Mark, ...]:
        return tuple(
            mark for mark in marks if ((mark.label, squeeze(row.text[mark.start : mark.end])) in seen) == is_seen
        )

    return span_scores([replace(row, marks=kept(row, row.marks)) for row in rows], list(map(kept, rows, found)))[
        "labels"
    ]


def _stretches(text: str, marks: Sequence[Mark]) -> list[dict[str, str]]:
    return [
        {"text": piece, "label": mark.label, "role": mark.role} if mark else {"text": piece}
        for piece, mark in Example(text, tuple(marks)).pieces()
    ]
