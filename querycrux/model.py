"""A trained model: one folder, opened for parsing."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

from querycrux.base.errors import ModelError, QueryError
from querycrux.base.examples import Domain
from querycrux.catalog.terms import Lexicon
from querycrux.result import Result
from querycrux.search.describe import describe
from querycrux.steps.assemble import Assemble
from querycrux.steps.batch import Batch, Step, Stored
from querycrux.steps.categorize import Categorize
from querycrux.steps.choose import Choose
from querycrux.steps.correct import Correct
from querycrux.steps.link import Link
from querycrux.steps.numbers import ReadNumbers
from querycrux.steps.override import ApplyOverrides, FindOverrides, default_overrides
from querycrux.steps.rank import Rank
from querycrux.steps.tag import KeepLikeliest, Tag
from querycrux.steps.trim import Trim
from querycrux.steps.values import ReadValues
from querycrux.text.normalize import check_query

FORMAT = 2
MANIFEST = "model.json"
SHOP_STEPS: list[type[Step]] = [
    *(Trim, FindOverrides, Correct, Tag, Choose, ApplyOverrides, ReadNumbers, ReadValues),
    *(Link, Categorize, Rank, Assemble),
]
SLOT_STEPS: list[type[Step]] = [Trim, FindOverrides, Tag, KeepLikeliest, ApplyOverrides, ReadValues, Link, Assemble]
_BATCH_CHARACTERS = 3000  # enough to fill the matrix products, and few enough to stay in the processor's cache

AnyStep = TypeVar("AnyStep", bound=Step)


class Model:
    """Safe to share between threads, and to pickle for other processes, which open its folder again."""

    def __init__(self, folder: Path, manifest: dict[str, Any], overrides: Path | None = None) -> None:
        self.folder, self.manifest, self.overrides = folder, manifest, overrides
        self.lexicon, self.domain = Lexicon.load(folder), Domain(manifest["labels"], manifest["is_shop"])
        stored = Stored(folder, manifest, self.lexicon, overrides)
        self.steps = [step(stored) for step in (SHOP_STEPS if self.domain.is_shop else SLOT_STEPS)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.folder, self.overrides or False, self.version)

    @property
    def version(self) -> str:
        return self.manifest["version"]

    def step(self, kind: type[AnyStep]) -> AnyStep:
        return next(step for step in self.steps if isinstance(step, kind))

    def parse(self, query: str, today: date | None = None) -> Result:
        """`today` is the day that dates such as "tomorrow" are counted from."""
        check_query(query)
        return self.run([query], today).results[0]

    def parse_many(self, queries: Iterable[str], today: date | None = None) -> list[Result]:
        if isinstance(queries, str):
            raise QueryError("parse_many takes a list of queries: use parse for one")
        texts = list(queries)
        for text in texts:
            check_query(text)
        # Texts of like length go together, since the networks read only those of one length at a time.
        results: dict[int, Result] = {}
        lengths = list(map(len, texts))
        order, done = sorted(range(len(texts)), key=lengths.__getitem__, reverse=True), 0
        while done < len(order):
            chosen = order[done : done + 1 + _BATCH_CHARACTERS // (1 + lengths[order[done]])]
            results.update(zip(chosen, self.run([texts[at] for at in chosen], today).results, strict=True))
            done += len(chosen)
        return list(map(results.__getitem__, range(len(texts))))

    def describe(self, products: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """For each of the catalogue's rows, a JSON object to index beside it."""
        return describe(self, products)

    def run(self, texts: Sequence[str], today: date | None = None, explained: bool = False) -> Batch:
        """All that the steps find in checked queries, where `parse` keeps only the results."""
        batch = Batch(texts, today, explained)
        for step in self.steps:
            step(batch)
        return batch


@lru_cache(maxsize=1)
def _reopen(folder: Path, overrides: Path | bool, version: str) -> Model:
    """A worker opens a model once, however many shards name it."""
    if (model := load(folder, overrides)).version != version:
        raise ModelError(f"{folder} holds {model.version} here, and {version} where the work began: copy it again")
    return model


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def locate(folder: str | PathLike[str]) -> Path:
    """The folder itself. Where the system has no links, `models/current` is a small file that names it."""
    path = Path(folder).resolve()
    if path.is_file():
        with path.open(encoding="utf-8", errors="replace") as pointer:
            return path.parent / pointer.readline(200).strip().replace("\0", "")
    return path


def _owner(folder: str | PathLike[str]) -> Path:
    """The project that a model is published in, or else its own folder."""
    return default_overrides(Path(folder)).parent


def load(folder: str | PathLike[str] = "models/current", overrides: Path | bool = True) -> Model:
    """`overrides` names a file of exact answers, or is False for none. By default it is the project's."""
    if overrides is True:
        overrides = default_overrides(Path(folder))
    # Resolved once, so that a model published meanwhile cannot supply half of the files.
    path = locate(folder)
    if not (path / MANIFEST).is_file():
        raise ModelError(f"{folder} holds no model: run `querycrux train`, or name a folder with a {MANIFEST}")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] < FORMAT:
            raise ModelError(f"{folder} was stored by an earlier release: run `querycrux upgrade {_owner(folder)}`")
        if manifest["format"] > FORMAT:
            raise ModelError(f"{folder} was stored by a later release: upgrade querycrux")
        for name, expected in manifest["files"].items():
            if checksum(path / name) != expected:
                raise ValueError(f"{name} is not the file that {MANIFEST} lists")
        return Model(path, manifest, overrides or None)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise ModelError(f"{folder} is damaged ({type(error).__name__}: {error}): copy or train it again") from error
