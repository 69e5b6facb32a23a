"""A trained model: one folder, opened for parsing."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from querycrux.errors import ModelError, QueryError
from querycrux.examples import Domain
from querycrux.intent.decision import CENTRAL_RANK, decide
from querycrux.intent.network import UNWATCHED, Network, kinds_of
from querycrux.kernels import Floats, Ints, kernel, read_arrays
from querycrux.lexicon.terms import Meaning
from querycrux.overrides import Overrides, default_overrides
from querycrux.result import Result, Span
from querycrux.roles import PRICE, PRODUCT, ROLES, WANTED
from querycrux.search.filters import result_of
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import CRF_FILE, Crf, likeliest, pooled
from querycrux.tagging.encoder import Encoder
from querycrux.tagging.features import Features
from querycrux.tagging.tagger import CONTEXT_FILE, Context, Proposals, Tagger
from querycrux.text.normalize import check_query, normalize, original_range, origins
from querycrux.text.tokens import END, START
from querycrux.values.budgets import find_budget
from querycrux.values.slots import resolve

FORMAT = 1
MANIFEST = "model.json"
_BATCH = 128  # enough to fill the matrix products, and few enough to stay in the processor's cache


class Found(NamedTuple):
    """A span in the normalised text."""

    start: int
    end: int
    label: str
    role: str
    confidence: float
    is_central: bool


class Model:
    """Safe to share between threads, and to pickle for other processes, which open its folder again."""

    def __init__(self, folder: Path, manifest: dict[str, Any], overrides: Path | None = None) -> None:
        self.folder, self.manifest = folder, manifest
        features = manifest["features"]
        columns, context = Columns.load(list(chain(*features.values())), folder, folder, folder), None
        if features["context"]:
            context = Context(Encoder(read_arrays(folder / CONTEXT_FILE)), Features(features["context"], columns.names))
        self.lexicon = columns.lexicon
        self.tagger = Tagger(columns, Crf.load(folder / CRF_FILE), features["crf"], context)
        self.labels: list[str] = self.tagger.crf.labels
        self.domain = Domain(self.labels, manifest["is_shop"])
        self.network = Network.load(folder) if self.domain.is_shop else None
        self.overrides = Overrides(overrides) if overrides else None
        self.features = Features(features["intent"], columns.names)
        self.calibration = np.array(manifest["calibration"], np.float32)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.folder, self.overrides.path if self.overrides else False, self.version)

    @property
    def version(self) -> str:
        return self.manifest["version"]

    def parse(self, query: str, today: date | None = None) -> Result:
        """`today` is the day that dates such as "tomorrow" are counted from."""
        return self._parse([query], today)[0]

    def parse_many(self, queries: Iterable[str], today: date | None = None) -> list[Result]:
        if isinstance(queries, str):
            raise QueryError("parse_many takes a list of queries: use parse for one")
        texts = list(queries)
        return [result for at in range(0, len(texts), _BATCH) for result in self._parse(texts[at : at + _BATCH], today)]

    def judge(self, proposals: Proposals, attention: Floats = UNWATCHED) -> Floats:
        assert self.network
        batch, candidates = proposals.batch, kinds_of(proposals.spans, proposals.listed)
        return self.network.judge(batch.tokens.bounds, self.features(batch), candidates, attention)

    def _parse(self, texts: Sequence[str], today: date | None) -> list[Result]:
        for text in texts:
            check_query(text)
        normalized = list(map(normalize, texts))
        found = self._find(normalized)
        if self.overrides and self.overrides.refresh():
            for at, marks in enumerate(map(self.overrides.marks, normalized)):
                if marks is not None:
                    central = next((mark for mark in marks if mark.is_central and self.network), None)
                    found[at] = [Found(*mark, mark is central) for mark in marks]
        return [self._result(*row, today) for row in zip(texts, normalized, found, strict=True)]

    def _find(self, normalized: Sequence[str]) -> list[list[Found]]:
        proposals = self.tagger.propose(normalized)
        table, spans, probabilities = proposals.batch.tokens.table, proposals.spans, proposals.probabilities
        found: list[list[Found]] = [[] for _ in normalized]
        if not len(spans):
            return found
        if self.network:
            product = self.labels.index(PRODUCT)
            evidence = table, proposals.listed, spans, probabilities, self.judge(proposals)
            decided = decide(*evidence, product, self.calibration, self.manifest["brevity"])
        else:
            decided = pooled(spans, probabilities), probabilities, np.zeros(len(spans), np.int64)
        kept = likeliest(spans, decided[0], self.manifest["threshold"], len(table))
        for text, start, end, label, role, percent, is_central in _rows(table, spans, kept, *decided).tolist():
            found[text].append(Found(start, end, self.labels[label], ROLES[role], percent / 100, is_central))
        return found

    def _result(self, text: str, normalized: str, found: list[Found], today: date | None) -> Result:
        found, price = _with_budget(found, normalized) if self.network else (found, None)
        offsets, central, spans = origins(text), None, []
        for start, end, label, role, confidence, is_central in found:
            value, own_id, known = self._meaning(label, normalized[start:end], today)
            if offsets:
                start, end = original_range(offsets, start, end)
            spans.append(Span(label, text[start:end], start, end, value, role, confidence, own_id, known))
            if is_central:
                central = spans[-1]
        return result_of(text, spans, central, price)

    def _meaning(self, label: str, written: str, today: date | None) -> Meaning | tuple[int, None, bool]:
        words = written.lower().split()
        if meaning := self.lexicon.meaning(label, "".join(words)):
            return meaning
        kind = self.manifest["values"].get(label)
        value = resolve(kind, written, today) if kind else None
        return " ".join(words) if value is None else value, None, False  # type: ignore[return-value]


def _with_budget(found: list[Found], normalized: str) -> tuple[list[Found], dict[str, float] | None]:
    """A budget displaces the spans that it overlaps, unless one is the central product, whose name it then is."""
    if not (budget := find_budget(normalized)):
        return found, None
    displaced = [span for span in found if span.start < budget.end and budget.start < span.end]
    if any(span.is_central for span in displaced):
        return found, None
    spans = [Found(budget.start, budget.end, PRICE, WANTED, 1.0, False), *(s for s in found if s not in displaced)]
    bounds = {"min": budget.min, "max": budget.max, "about": budget.about}
    return sorted(spans), {name: amount for name, amount in bounds.items() if amount is not None}


@kernel
def _rows(table: Ints, spans: Ints, kept: Ints, ranks: Floats, confidences: Floats, roles: Ints) -> Ints:
    rows = np.empty((len(kept), 7), np.int64)
    for row, span in enumerate(kept):
        text, first, after, label = spans[span]
        start, end, percent = table[first, START], table[after - 1, END], round(100 * confidences[span])
        rows[row] = text, start, end, label, roles[span], percent, int(ranks[span] == CENTRAL_RANK)
    return rows


@lru_cache(maxsize=1)
def _reopen(folder: Path, overrides: Path | bool, version: str) -> Model:
    """A worker opens a model once, however many shards name it."""
    if (model := load(folder, overrides)).version != version:
        raise ModelError(f"{folder} holds {model.version} here, and {version} where the work began: copy it again")
    return model


def load(folder: str | PathLike[str] = "models/current", overrides: Path | bool = True) -> Model:
    """`overrides` names a file of exact answers, or is False for none. By default it is the project's."""
    if overrides is True:
        overrides = default_overrides(Path(folder))
    # Resolved once, so that a model published meanwhile cannot supply half of the files.
    path = Path(folder).resolve()
    if not (path / MANIFEST).is_file():
        raise ModelError(f"{folder} holds no model: run `querycrux train`, or name a folder with a {MANIFEST}")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ModelError(
                f"{folder} has format {manifest['format']}, and this release reads {FORMAT}: upgrade querycrux"
            )
        return Model(path, manifest, overrides or None)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise ModelError(f"{folder} is damaged ({type(error).__name__}: {error}): copy or train it again") from error
