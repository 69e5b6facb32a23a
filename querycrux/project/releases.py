"""Published models: a folder for each version, and `models/current`, which moves between them in one step."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from querycrux.base.errors import BusyError, ModelError
from querycrux.model import MANIFEST, Model, load, locate
from querycrux.project.causes import Cause, Inputs

RECORD = "release.json"
HAS_LINKS = sys.platform != "win32"  # there a link takes a privilege, and cannot be replaced in one step


class Release(NamedTuple):
    folder: Path
    record: dict[str, Any]  # version, published, metrics, params, inputs, data, and the lock file that rebuilds it
    is_current: bool
    is_withdrawn: bool

    @property
    def version(self) -> str:
        return self.record["version"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def write_whole(path: Path, text: str) -> None:
    """After a kill or a power cut, the file is the old one or the new one."""
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding="utf-8")
    _flush(draft)
    draft.replace(path)


def _flush(file: Path) -> None:
    with file.open("r+b") as written:  # Windows cannot flush a file that is open only for reading
        os.fsync(written.fileno())


class Releases:
    def __init__(self, project: Path) -> None:
        self.root = project / "models"
        self.current, self._versions, self._withdrawn = (
            self.root / name for name in ("current", "versions", "withdrawn")
        )
        self._locks = {name: FileLock(self.root / f".{name}.lock") for name in ("publish", "retrain", "schedule")}

    @contextmanager
    def locked(self, name: str = "publish", wait: float = 60) -> Iterator[None]:
        """The system frees the lock when its holder dies, so a killed run blocks nothing. It can be nested."""
        self.root.mkdir(exist_ok=True)
        try:
            lock = self._locks[name].acquire(wait)
        except Timeout as error:
            raise BusyError(f"{self.root.parent} is busy with another {name}: try again when it ends") from error
        with lock:
            yield

    def all(self) -> list[Release]:
        """Oldest first."""
        served, releases = locate(self.current), []
        for folder in sorted(self._versions.glob("[0-9]*-*")):
            version = folder.name.partition("-")[2]
            record: dict[str, Any] = {"version": version, "published": "?", "metrics": {}, "data": "?"}
            with suppress(OSError, ValueError):  # one damaged record must not stop every later retrain
                record |= json.loads((folder / RECORD).read_bytes())
            releases.append(Release(folder, record, folder.resolve() == served, self.is_withdrawn(record["version"])))
        return releases

    def served(self) -> Release | None:
        return next((release for release in self.all() if release.is_current), None)

    def is_withdrawn(self, version: str) -> bool:
        return (self._withdrawn / version).exists()

    def last_sound(self) -> Model | None:
        """The current model, or, if that won't open, the latest version that will and was not rolled back."""
        for folder in (self.current, *(found.folder for found in reversed(self.all()) if not found.is_withdrawn)):
            if model := _opened(folder):
                return model
        return None

    def publish(self, candidate: Path, record: dict[str, Any]) -> None:
        version = json.loads((candidate / MANIFEST).read_bytes())["version"]
        record = {**record, "version": version, "published": now()}
        with self.locked():
            draft = self.root / ".draft"
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(candidate, draft, copy_function=shutil.copyfile)
            (draft / RECORD).write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
            for file in draft.iterdir():
                _flush(file)
            number = 1 + max((int(release.folder.name.partition("-")[0]) for release in self.all()), default=0)
            self._versions.mkdir(exist_ok=True)
            self._point_at(draft.rename(self._versions / f"{number:05}-{version}"))
            (self._withdrawn / version).unlink(missing_ok=True)
            for held in self.holds():
                write_whole(self._withdrawn / held, "")

    def roll_back(self, inputs: Inputs | None = None) -> tuple[Release, Release]:
        """Serves the last sound version before the current one. Gives the one withdrawn, and the one served.

        `inputs` are the project's present ones, for a version that did not record its own.
        """
        with self.locked():
            releases, current = self.all(), self.served()
            earlier = (
                release
                for release in reversed(releases[: releases.index(current) if current else 0])
                if current and not release.is_withdrawn and release.version != current.version
            )
            if not current or not (restored := next((found for found in earlier if _opened(found.folder)), None)):
                raise ModelError(f"{self.root} has no earlier version to roll back to: see `querycrux models`")
            sound = restored.record.get("inputs") if "inputs" in current.record else None
            cause = Cause.between(sound, current.record.get("inputs") or inputs or {})
            self._withdrawn.mkdir(exist_ok=True)
            write_whole(self._withdrawn / current.version, json.dumps(cause._asdict(), ensure_ascii=False))
            self._point_at(restored.folder)
            return current, restored

    def holds(self) -> dict[str, Cause]:
        """The versions rolled back since the last publish. The marks of older ones are empty."""
        marks = {mark.name: mark.read_bytes() for mark in sorted(self._withdrawn.glob("[!.]*"))}
        return {version: Cause(**json.loads(cause)) for version, cause in marks.items() if cause}

    def lift(self) -> list[str]:
        """Lets those versions, and any like them, be published again."""
        with self.locked():
            for version in (held := list(self.holds())):
                (self._withdrawn / version).unlink()
            return held

    def prune(self, keep: int) -> None:
        """Keeps the newest `keep` versions, and always the current one."""
        with self.locked():
            trash = self.root / ".trash"
            trash.mkdir(exist_ok=True)
            for release in self.all()[:-keep]:
                with suppress(PermissionError):  # Windows holds a folder that is in use, so it goes next time
                    if not release.is_current:
                        release.folder.rename(trash / release.folder.name)
            shutil.rmtree(trash, ignore_errors=True)

    def _point_at(self, folder: Path) -> None:
        if self.current.is_dir() and not self.current.is_symlink():  # a copy of the project followed the link
            self.current.rename(self.root / f"replaced-by-{folder.name}")
        target, link = folder.relative_to(self.root), self.root / ".next"
        if HAS_LINKS:
            link.unlink(missing_ok=True)
            link.symlink_to(target, target_is_directory=True)
            link.replace(self.current)
        else:
            write_whole(self.current, target.as_posix())


def _opened(folder: Path) -> Model | None:
    try:
        return load(folder, overrides=False)
    except ModelError:
        return None
