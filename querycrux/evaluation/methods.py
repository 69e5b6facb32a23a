"""The candidate on the test rows, beside every other method."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import PurePath
from typing import Any

import numpy as np

from querycrux.attention.judge import CENTRAL
from querycrux.base.examples import Example, Mark
from querycrux.base.roles import PRODUCT
from querycrux.evaluation.scoring import Range, Scores, central_range, central_scores, score
from querycrux.model import Model
from querycrux.papers.baselines import GOLD, RAW, Answers, Candidates
from querycrux.steps.choose import Choose
from querycrux.steps.tag import Tag
from querycrux.tagging.crf import TEXT
from querycrux.training.data.alignment import token_spans

OURS = "querycrux"


def central_logits(model: Model, texts: Sequence[str], candidates: Candidates) -> list[np.ndarray]:
    """How much likelier than "no product" the attention model finds each of the given candidates."""
    proposals = model.step(Tag).tagger.propose(texts)
    marks = [[Mark(*span, PRODUCT) for span in spans] for spans in candidates]
    spans = token_spans(proposals.batch.tokens, marks, model.domain.labels)
    logits = model.step(Choose).judge(proposals._replace(spans=spans))[:, CENTRAL]
    leads = logits[: len(spans)] - logits[len(spans) + spans[:, TEXT]]
    return np.split(leads, np.cumsum(list(map(len, candidates)))[:-1])


def corrupted_term_hits(model: Model, pairs: Sequence[Sequence[Any]]) -> list[bool]:
    """The paper's Table 2 for our model, which reads the term in place: is the true one the likelier?"""
    texts, candidates = [], []
    for text, start, end, (corrupted, *_) in pairs:
        texts += [text, text[:start] + corrupted + text[end:]]
        candidates += [[(start, end)], [(start, start + len(corrupted))]]
    leads = np.concatenate(central_logits(model, texts, candidates))
    return (leads[::2] > leads[1::2]).tolist()


def evaluate(model: Model, rows: Sequence[Example], rivals: Answers, teacher: Sequence[Example]) -> dict[str, Scores]:
    """By test file: the model's own scores, and under `methods` the central product by each method and protocol."""
    texts = [row.text for row in rows]
    results = model.parse_many(texts)
    answers: Answers = {}
    if model.domain.is_shop and rows:
        gold: Candidates = [[(mark.start, mark.end) for mark in row.products] for row in rows]
        leads = central_logits(model, texts, gold)
        chosen: list[Range] = [spans[lead.argmax()] if spans else None for spans, lead in zip(gold, leads, strict=True)]
        answers = {OURS: {RAW: list(map(central_range, results)), GOLD: chosen}, **rivals}
        if teacher:
            answers["teacher"] = {RAW: [_surest(row.centrals) for row in teacher]}
    files = defaultdict(list)
    for at, row in enumerate(rows):
        files[PurePath(row.file).name.partition(".")[0]].append(at)
    scores = {}
    for name, members in files.items():
        own = [rows[at] for at in members]
        scores[name] = score(own, [results[at] for at in members], model.domain)
        scores[name]["methods"] = {
            method: {protocol: central_scores(own, [found[at] for at in members]) for protocol, found in by.items()}
            for method, by in answers.items()
        }
    return scores


def _surest(marks: Sequence[Mark]) -> Range:
    return max(marks, key=lambda mark: mark.score)[:2] if marks else None


def headline(scores: dict[str, Scores]) -> dict[str, dict[str, float]]:
    """The few figures that `dvc metrics` and `querycrux models` show."""
    names = ("right", "right_exact", "central", "central_exact", "central_2", "central_3", "central_4", "no_product")
    figures = {}
    for file, found in scores.items():
        figures[file] = {name: found[name]["value"] for name in names if name in found} | {"span_f1": found["span_f1"]}
        for method, by in found["methods"].items():
            if method != OURS and "central" in by[RAW]:
                figures[file][method] = by[RAW]["central"]["value"]
    return figures


def by_products(scores: dict[str, Scores]) -> list[Scores]:
    """Points for `dvc plots`: each method's accuracy from raw text, over all the test files."""
    right: defaultdict[tuple[int, str], list[Scores]] = defaultdict(list)
    for found in scores.values():
        for (method, by), count in product(found["methods"].items(), (2, 3, 4)):
            if figure := by[RAW].get(f"central_{count}"):
                right[count, method].append(figure)
    points: dict[int, Scores] = {}
    for (count, method), figures in sorted(right.items()):
        mean = np.average([figure["value"] for figure in figures], weights=[figure["rows"] for figure in figures])
        points.setdefault(count, {"products": count})[method] = round(mean, 3)
    return list(points.values())
