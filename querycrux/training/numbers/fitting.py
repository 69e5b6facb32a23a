"""Trains the classifier that says what a number is."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from querycrux.base.examples import Example
from querycrux.languages import wording_of
from querycrux.quantities.reader import FILE, OWN_LEAD, OWN_TAIL, QUESTIONS
from querycrux.training.numbers.questions import Answer, answers_in
from querycrux.training.numbers.rows import written_rows

_SLIGHT = 0.02  # a weight that is not worth storing


def train_numbers(language: str, folder: Path, examples: Iterable[Example] = ()) -> None:
    """Writes the classifier's file into a folder. `examples` are normalised rows in which every budget is marked."""
    wording = wording_of(language)
    answers = [answer for row in written_rows(language) for answer in answers_in(row, wording, is_written=True)]
    answers += [answer for row in examples for answer in answers_in(row, wording, is_written=False)]
    weights = {question: _fit([answer for answer in answers if answer.question == question]) for question in QUESTIONS}
    named = {features[0] for question, features, is_own in answers if question in (OWN_LEAD, OWN_TAIL) and not is_own}
    stored = {"weights": weights, "in_names": sorted(named)}
    (folder / FILE).write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")), "utf-8")


def _fit(answers: list[Answer]) -> dict[str, float]:
    """Each feature's weight. One that is met only once is left out, which teaches the rest to do without a word."""
    vectorizer = CountVectorizer(analyzer=iter, min_df=2, dtype=np.float64)
    table = vectorizer.fit_transform(answer.features for answer in answers)
    model = LogisticRegression(C=2, fit_intercept=False, solver="liblinear", tol=1e-3)
    weights = model.fit(table, [answer.is_yes for answer in answers]).coef_[0]
    named = zip(vectorizer.get_feature_names_out(), weights.round(2).tolist(), strict=True)
    return {feature: weight for feature, weight in named if abs(weight) >= _SLIGHT}
