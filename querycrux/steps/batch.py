"""Queries on their way through the steps, and what a step is."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from querycrux.base.examples import Mark
from querycrux.catalog.terms import Lexicon
from querycrux.result import Category, Filters, Result, Span
from querycrux.tagging.tagger import Proposals
from querycrux.text.normalize import Alignment, normalize_aligned


class Override(NamedTuple):
    marks: list[Mark]
    is_whole: bool  # it answers the whole query, and not only a phrase in it
    stretches: list[tuple[int, int]]  # all that it answers for


class Batch:
    """Each list has an entry for every query. Each dict has one, by position, only for the queries that need it."""

    proposals: Proposals
    spans: list[list[Span]]  # the marks again, in the text as given and with their values
    results: list[Result]

    def __init__(self, texts: Sequence[str], today: date | None = None, explained: bool = False) -> None:
        self.texts, self.today = texts, today
        # What the steps read, and the way back to `texts`. Mending a spelling replaces both.
        self.normalized: list[str]
        self.alignments: dict[int, Alignment]
        self.normalized, self.alignments = normalize_aligned(texts)
        self.corrected: dict[int, str] = {}
        self.overrides: dict[int, Override] = {}
        self.marks: list[list[Mark]] = [[] for _ in texts]  # in text order, with offsets in `normalized`
        self.centrals: list[Mark | None] = [None] * len(texts)
        self.values: dict[int, dict[Mark, str | int]] = {}  # a count or a date, in place of the mark's words
        self.prices: dict[int, dict[Mark, Filters]] = {}  # the bounds of each wanted price mark
        self.measures: dict[int, list[tuple[int, Filters]]] = {}  # each with its start in `normalized`
        self.sorts: dict[int, tuple[str, int, int]] = {}  # the order, and where `normalized` asks for it
        self.categories: list[tuple[Category, ...]] = [()] * len(texts)
        self.ranking: Any = None
        self.explanations: list[dict[str, Any]] | None = [{} for _ in texts] if explained else None


class Stored(NamedTuple):
    """What a step is opened from. A step whose files a model lacks does nothing."""

    folder: Path
    manifest: dict[str, Any]
    lexicon: Lexicon
    overrides: Path | None = None


class Step(Protocol):
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None: ...
