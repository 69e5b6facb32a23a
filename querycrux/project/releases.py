"""Published models: a folder for each version, and `models/current`, a link that moves in one step."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from querycrux.base.errors import BusyError, ModelError
from querycrux.model import MANIFEST

RECORD = "release.json"


class Release(NamedTuple):
    folder: Path
    record: dict[str, Any]  # version, published, metrics, params, data, and the lock file that rebuilds it
    is_current: bool
    is_withdrawn: bool


class Releases:
    def __init__(self, project: Path) -> None:
        self.root = project / "models"
        self.current, self._versions, self._withdrawn = (
            self.root / name for name in ("current", "versions", "withdrawn")
        )

    @contextmanager
    def locked(self, name: str = "publish", wait: float = 60) -> Iterator[None]:
        """The system frees the lock when its holder dies, so a killed run blocks nothing."""
        self.root.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.root / f".{name}.lock").acquire(wait)
        except Timeout as error:
            raise BusyError(f"{self.root.parent} is busy with another retrain: try again when it ends") from error
        with lock:
            yield

    def all(self) -> list[Release]:
        """Oldest first."""
        records = {
            path.parent: json.loads(path.read_bytes()) for path in sorted(self._versions.glob(f"[0-9]*/{RECORD}"))
        }
        return [
            Release(folder, record, folder.resolve() == self.current.resolve(), self.is_withdrawn(record["version"]))
            for folder, record in records.items()
        ]

    def is_withdrawn(self, version: str) -> bool:
        return (self._withdrawn / version).exists()

    def publish(self, candidate: Path, record: dict[str, Any]) -> None:
        version = json.loads((candidate / MANIFEST).read_bytes())["version"]
        record = {"version": version, "published": datetime.now(UTC).isoformat(timespec="seconds"), **record}
        with self.locked():
            draft = self.root / ".draft"
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(candidate, draft, copy_function=shutil.copyfile)
            (draft / RECORD).write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
            for file in draft.iterdir():
                with file.open("rb") as written:
                    os.fsync(written.fileno())
            number = 1 + max((int(release.folder.name.partition("-")[0]) for release in self.all()), default=0)
            self._versions.mkdir(exist_ok=True)
            self._point_at(draft.rename(self._versions / f"{number:05}-{version}"))
            (self._withdrawn / version).unlink(missing_ok=True)

    def roll_back(self) -> Release:
        """Serve the version before the current one, and keep the current one from being published again."""
        with self.locked():
            releases = self.all()
            current = next((release for release in releases if release.is_current), None)
            earlier = [
                release
                for release in releases[: releases.index(current) if current else 0]
                if current and not release.is_withdrawn and release.record["version"] != current.record["version"]
            ]
            if not current or not earlier:
                raise ModelError(f"{self.root} has no earlier version to roll back to: see `querycrux models`")
            self._withdrawn.mkdir(exist_ok=True)
            (self._withdrawn / current.record["version"]).touch()
            self._point_at(earlier[-1].folder)
            return earlier[-1]

    def _point_at(self, folder: Path) -> None:
        if self.current.is_dir() and not self.current.is_symlink():  # a copy of the project followed the link
            self.current.rename(self.root / f"replaced-by-{folder.name}")
        link = self.root / ".next"
        link.unlink(missing_ok=True)
        link.symlink_to(folder.relative_to(self.root), target_is_directory=True)
        link.replace(self.current)
