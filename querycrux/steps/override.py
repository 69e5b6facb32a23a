"""Queries and phrases with their right answers, for the wrong answer that cannot wait for a retrain."""

import logging
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from querycrux.base.errors import DataError
from querycrux.base.examples import Example, Mark
from querycrux.base.roles import OTHER, PRICE
from querycrux.readers.decoding import AUTO
from querycrux.readers.files import read_lines
from querycrux.readers.labelled import read_markup
from querycrux.steps.batch import Batch, Override, Stored
from querycrux.text.normalize import normalize_aligned, squeeze, trimmed

OVERRIDES = "overrides.txt"
ANYTHING = "..."  # on both sides of a phrase that is overridden wherever it occurs


def default_overrides(folder: Path) -> Path:
    """The project's, for a model that is published in one. A model shipped alone carries its own."""
    models = next((parent for parent in folder.absolute().parents[:2] if parent.name == "models"), None)
    return (models.parent if models and (models.parent / "params.yaml").exists() else folder.absolute()) / OVERRIDES


class _Answers(NamedTuple):
    """Marks by squeezed text, with offsets in that text, so that they hold however it is spelled and spaced."""

    queries: dict[str, list[Mark]]
    phrases: dict[str, list[Mark]]
    finder: re.Pattern[str] | None = None


class FindOverrides:
    """Follows its file as it is edited. A bad line is logged and left out, and the earlier answers stay in force."""

    def __init__(self, stored: Stored) -> None:
        self._path, self._labels = stored.overrides, {*stored.manifest["labels"], *[PRICE] * stored.manifest["is_shop"]}
        self._stamp: tuple[int, int] | None = None
        self._answers, self.problem = _Answers({}, {}), ""
        self.refresh()

    def refresh(self) -> None:
        if not self._path or (stamp := _stamp(self._path)) == self._stamp:
            return
        answers, problems = _read(self._path, self._labels) if stamp else (_Answers({}, {}), [])
        queries, phrases, _ = answers
        if problems:
            logging.getLogger(__name__).error("%s. The other overrides stay in force.", "; ".join(problems[:5]))
            queries, phrases = self._answers.queries | queries, self._answers.phrases | phrases
        self._answers, self._stamp = _Answers(queries, phrases, _finder(phrases)), stamp
        self.problem = problems[0] if problems else ""

    def __call__(self, batch: Batch) -> None:
        self.refresh()
        queries, phrases, finder = self._answers
        for at, text in enumerate(batch.normalized if queries or phrases else ()):
            start, end = trimmed(text)
            if (marks := queries.get(squeeze(text[start:end]))) is not None:
                batch.overrides[at] = Override(_placed(marks, text, start, end), True, [(0, len(text))])
            elif finder and (found := [match for match in finder.finditer(text) if squeeze(match[0]) in phrases]):
                marks = [mark for match in found for mark in _placed(phrases[squeeze(match[0])], text, *match.span())]
                batch.overrides[at] = Override(marks, False, [match.span() for match in found])


class ApplyOverrides:
    def __init__(self, stored: Stored) -> None:
        self._is_shop = stored.manifest["is_shop"]

    def __call__(self, batch: Batch) -> None:
        for at, (marks, _, stretches) in batch.overrides.items():
            kept = [m for m in batch.marks[at] if all(m.end <= start or end <= m.start for start, end in stretches)]
            if batch.centrals[at] in kept:  # a phrase cannot know that the rest of the query wants something else
                marks = [mark._replace(role=OTHER) if mark.is_central else mark for mark in marks]
            else:
                batch.centrals[at] = next((mark for mark in marks if mark.is_central and self._is_shop), None)
            batch.marks[at] = sorted([*kept, *marks])


def _read(path: Path, labels: Collection[str]) -> tuple[_Answers, list[str]]:
    answers, problems = _Answers({}, {}), []
    try:
        lines = list(read_lines(path, AUTO))
    except DataError as error:
        return answers, [str(error)]
    for number, line in enumerate(lines, 1):
        try:
            if row := read_markup(path, number, line):
                _add(answers, row, labels, f"{path}, line {number}")
        except DataError as error:
            problems.append(str(error))
    return answers, problems


def _add(answers: _Answers, row: Example, labels: Collection[str], where: str) -> None:
    if unknown := [mark.label for mark in row.marks if mark.label not in labels]:
        raise DataError(f"{where}: this model has no label {unknown[0]!r}: use one of {', '.join(sorted(labels))}")
    [text], _ = normalize_aligned([row.text])
    start, end = trimmed(text)
    key, skipped = squeeze(text[start:end]), len(squeeze(text[:start]))
    marks = []
    for mark in row.marks:
        before, through = normalize_aligned([row.text[: mark.start], row.text[: mark.end]])[0]
        first, after = max(0, len(squeeze(before)) - skipped), min(len(key), len(squeeze(through)) - skipped)
        marks += [mark._replace(start=first, end=after)] * (first < after)
    is_phrase = text.startswith(ANYTHING) and text.endswith(ANYTHING)
    if key:
        (answers.phrases if is_phrase else answers.queries)[key] = marks


def _finder(phrases: Collection[str]) -> re.Pattern[str] | None:
    """Finds the longest phrase at each place, however it is spaced, but never inside a word or a number."""
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    choices = "|".join(" *".join(map(re.escape, phrase)) for phrase in sorted(phrases, key=len, reverse=True))
    return re.compile(f"{edge}(?:{choices}){edge}", re.IGNORECASE) if phrases else None


def _placed(marks: list[Mark], text: str, start: int, end: int) -> list[Mark]:
    at = [offset for offset in range(start, end) for _ in text[offset].lower().strip()]
    return [mark._replace(start=at[mark.start], end=at[mark.end - 1] + 1) for mark in marks]


def _stamp(path: Path) -> tuple[int, int] | None:
    if not os.access(path, os.F_OK):  # most projects have none, and an exception would cost each parse 10 µs
        return None
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
