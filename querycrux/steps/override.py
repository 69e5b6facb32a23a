"""Exact queries with their right answers, for the wrong answer that cannot wait for a retrain."""

import logging
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.base.examples import Mark
from querycrux.readers.files import Tally
from querycrux.readers.labelled import read_labelled
from querycrux.steps.batch import Batch, Override, Stored
from querycrux.text.normalize import match_key, squeeze

OVERRIDES = "overrides.txt"


def default_overrides(folder: Path) -> Path:
    """The project's, for a model that is published in one. A model shipped alone carries its own."""
    models = next((parent for parent in folder.absolute().parents[:2] if parent.name == "models"), None)
    return (models.parent if models and (models.parent / "params.yaml").exists() else folder.absolute()) / OVERRIDES


class Overrides:
    """Follows its file as it is edited. An edit that cannot be read leaves the last good answers in force."""

    def __init__(self, path: Path) -> None:
        self.path, self._stamp = path, _stamp(path)
        self._answers = self._read()

    def refresh(self) -> bool:
        """Whether there are any."""
        if (stamp := _stamp(self.path)) != self._stamp:
            self._stamp = stamp
            try:
                self._answers = self._read()
            except DataError as error:
                logging.getLogger(__name__).error("%s. The earlier overrides stay in force.", error)
        return bool(self._answers)

    def marks(self, normalized: str) -> list[Mark] | None:
        if (marks := self._answers.get(squeeze(normalized))) is None:
            return None
        at = [offset for offset, character in enumerate(normalized) for _ in character.lower().strip()]
        return [mark._replace(start=at[mark.start], end=at[mark.end - 1] + 1) for mark in marks]

    def _read(self) -> dict[str, list[Mark]]:
        """Offsets are kept in the query's identity, so that they hold however it is spelled and spaced."""
        return {
            match_key(row.text): [
                mark._replace(start=len(match_key(row.text[: mark.start])), end=len(match_key(row.text[: mark.end])))
                for mark in row.marks
                if match_key(row.text[mark.start : mark.end])
            ]
            for row in (read_labelled(self.path, Tally()) if self._stamp else ())
        }


class FindOverrides:
    def __init__(self, stored: Stored) -> None:
        self._overrides = Overrides(stored.overrides) if stored.overrides else None

    def __call__(self, batch: Batch) -> None:
        if self._overrides and self._overrides.refresh():
            for at, marks in enumerate(map(self._overrides.marks, batch.normalized)):
                if marks is not None:
                    batch.overrides[at] = Override(marks, is_whole=True)


class ApplyOverrides:
    def __init__(self, stored: Stored) -> None:
        self._is_shop = stored.manifest["is_shop"]

    def __call__(self, batch: Batch) -> None:
        for at, (marks, _) in batch.overrides.items():
            batch.marks[at] = marks
            batch.centrals[at] = next((mark for mark in marks if mark.is_central and self._is_shop), None)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
