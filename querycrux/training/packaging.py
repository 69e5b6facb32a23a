"""Putting the stages' outputs together as a model folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from querycrux.model import MANIFEST, checksum
from querycrux.training.data.store import NOT_NEEDED, digest, write_json


def copy_parts(source: Path, patterns: Sequence[str], folder: Path) -> None:
    for part in (part for pattern in patterns for part in source.glob(pattern)):
        if part.is_file() and part.name != NOT_NEEDED:
            shutil.copyfile(part, folder / part.name)


def seal(folder: Path, manifest: dict[str, Any]) -> None:
    """Writes the manifest, with the checksum of every other file and a version that follows from them all."""
    settings = {key: value for key, value in manifest.items() if key != "version"}
    settings["files"] = {file.name: checksum(file) for file in sorted(folder.iterdir()) if file.name != MANIFEST}
    write_json(folder / MANIFEST, {"version": digest(settings)[:12], **settings})
