"""Why the scores are what they are: the errors, seen against unseen terms, and calibration."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import mean
from typing import Any

from querycrux.base.examples import Domain, Example, Mark
from querycrux.evaluation.scoring import marks_of, names_central, score, span_scores
from querycrux.model import Model
from querycrux.result import Result
from querycrux.text.normalize import squeeze

BANDS = (0.95, 0.9, 0.8, 0.6, 0.0)
_STARTERS = ("data/test/starter", "data/labelled/starter/")

Answered = Sequence[tuple[Example, Result]]


def diagnose(model: Model, rows: Sequence[Example], train: Sequence[Example]) -> dict[str, Any]:
    """`all` holds the main scores of all the test rows, and `own` those of the rows that are not a starter's."""
    answered = list(zip(rows, model.parse_many(row.text for row in rows), strict=True))
    files = defaultdict(list)
    for row, result in answered:
        files[row.file].append((row, result))
    found = [marks_of(result, model.domain) for _, result in answered]
    seen = {(mark.label, squeeze(row.text[mark.start : mark.end])) for row in train for mark in row.marks}
    seen |= {(label, term) for label, terms in model.lexicon.terms.items() for term in terms}
    return {
        "version": model.version,
        "all": _main_scores(answered, model.domain),
        "own": _main_scores([pair for pair in answered if not pair[0].file.startswith(_STARTERS)], model.domain),
        "files": [
            {
                "name": name,
                "rows": len(members),
                "is_starters": name.startswith(_STARTERS),
                "errors": [error for row, result in members if (error := _error(row, result, model.domain))],
            }
            for name, members in files.items()
        ],
        "calibration": _calibration(answered, model.domain),
        **{name: _by_label(rows, found, seen, name == "seen") for name in ("seen", "unseen") if rows},
    }


def _main_scores(answered: Answered, domain: Domain) -> dict[str, float]:
    if not answered:
        return {}
    scores = score([row for row, _ in answered], [result for _, result in answered], domain)
    shares = {name: scores[name]["value"] for name in ("right", "right_exact") if name in scores}
    return shares | {name: scores[name] for name in ("rows", "sentence", "span_f1")}


def _error(row: Example, result: Result, domain: Domain) -> dict[str, Any] | None:
    """Both sides of a row that is answered wrongly, and under `products` what each wants, if that is what differs."""
    scores, marks = _main_scores([(row, result)], domain), marks_of(result, domain)
    if scores.get("right", 1) and scores["sentence"]:
        return None
    error: dict[str, Any] = {"gold": _stretches(row, row.marks, marks), "found": _stretches(row, marks, row.marks)}
    if not scores.get("right", 1):
        labelled = next((row.text[mark.start : mark.end] for mark in row.centrals), None)
        error["products"] = [labelled, result.central and result.central.text]
    return error


def _stretches(row: Example, marks: Sequence[Mark], others: Sequence[Mark]) -> list[dict[str, Any]]:
    def differs(mark: Mark) -> bool:
        """By the rule of the scores, which don't judge what the row's file leaves unlabelled."""
        twins = [other for other in others if other[:2] == mark[:2]]
        return not span_scores([replace(row, marks=(mark,))], [twins])["sentence"]

    return [
        {"text": piece, "label": mark.label, "role": mark.role, "differs": differs(mark)} if mark else {"text": piece}
        for piece, mark in Example(row.text, tuple(marks)).pieces()
    ]


def _calibration(answered: Answered, domain: Domain) -> list[dict[str, float]]:
    """For each band of confidence, how often the central product, or in a slot domain a span, is right."""
    bands = defaultdict(list)
    for row, result in answered:
        if domain.is_shop:
            answers = [(c.confidence, names_central(row, c.start, c.end)) for c in [result.central] if c]
        else:
            gold = {mark[:3] for mark in row.marks}
            answers = [(span.confidence, (span.start, span.end, span.label) in gold) for span in result.spans]
        for answer in answers:
            bands[next(band for band in BANDS if answer[0] >= band)].append(answer)
    return [
        {"from": band, "answers": len(held), "stated": mean(c for c, _ in held), "right": mean(r for _, r in held)}
        for band, held in sorted(bands.items())
    ]


def _by_label(rows: Sequence[Example], found: Sequence[Sequence[Mark]], seen: Collection[object], is_seen: bool) -> Any:
    def kept(row: Example, marks: Sequence[Mark]) -> tuple[Mark, ...]:
        return tuple(
            mark for mark in marks if ((mark.label, squeeze(row.text[mark.start : mark.end])) in seen) == is_seen
        )

    labelled = [replace(row, marks=kept(row, row.marks)) for row in rows]
    return span_scores(labelled, list(map(kept, rows, found)))["labels"]
