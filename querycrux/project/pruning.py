"""Keeping DVC's cache to what is still needed, and emptying it of deleted logs. No remote is ever touched.

`dvc gc` cannot do this: it knows nothing of the lock files in models/versions, and it reads every commit's pipeline.
"""

import re
import shutil
import stat
import subprocess
from collections.abc import Iterable
from pathlib import Path

from querycrux.base.errors import BusyError
from querycrux.project.layout import git
from querycrux.project.recovery import is_dvc_running
from querycrux.project.releases import Releases
from querycrux.training.data.store import CACHE

_HASH = re.compile(r"\b[0-9a-f]{32}\b(?:\.dir)?")
_LOCKS, _ADDED = "*dvc.lock", "*.dvc"
_HISTORY = ["log", "--all", "--reflog", "--full-history", "-m", "--root", "--raw", "--no-abbrev", "--format="]


def prune(project: Path, keep: int) -> None:
    """Drops all but `keep` versions, and the cached data that neither they nor anything in git names."""
    releases = Releases(project)
    releases.prune(keep)
    if not is_dvc_running(project) and _has_own_cache(project):
        locks = [release.record.get("dvc_lock", "") for release in releases.all()]
        locks += _texts([project / "dvc.lock", *project.glob(".dvc/tmp/exps/*/*/dvc.lock")])
        _sweep(project, [*locks, *_ever_tracked(project, _LOCKS, _ADDED)])


def purge(project: Path) -> bool:
    """Deletes all that the pipeline ever made, but the published models. False if DVC's cache is elsewhere."""
    if is_dvc_running(project):
        raise BusyError(f"DVC is running in {project}: try again when it ends")
    for made in (project / "out", *(project / CACHE).glob("*")):
        # A teacher's weights take long to tune, and come from the labelled rows alone.
        for path in made.glob("*/*") if made.name == "teachers" else [made]:
            if path.name != "weights.pt":
                _delete(path)
    if is_own := _has_own_cache(project):
        _sweep(project, _ever_tracked(project, _ADDED))
    return is_own


def _has_own_cache(project: Path) -> bool:
    """A cache that is linked or configured to lie elsewhere may serve other projects too."""
    configs = _texts(project.glob(".dvc/config*"))
    return not (project / ".dvc/cache").is_symlink() and not any(re.search(r"(?m)^\s*dir\s*=", c) for c in configs)


def _ever_tracked(project: Path, *patterns: str) -> list[str]:
    """The text of those files in the workspace, the index, and every commit, stash and experiment."""
    names = git(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns).split("\0")
    listings = (git(project, *command, "--", *patterns) for command in (_HISTORY, ["ls-files", "--stage"]))
    blobs = "\n".join({blob for listing in listings for blob in re.findall(r"\b[0-9a-f]{40,64}\b", listing)})
    shown = subprocess.check_output(["git", "cat-file", "--batch"], input=blobs.encode(), cwd=project)
    return [shown.decode(errors="replace"), *_texts(project / name for name in names)]


def _texts(files: Iterable[Path]) -> list[str]:
    return [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]


def _sweep(project: Path, texts: Iterable[str]) -> None:
    """Deletes each cached file whose hash is in none of the texts, nor in a folder listing that they name."""
    cache = project / ".dvc/cache"
    stored = {file.parent.name + file.name: file for file in cache.glob("files/md5/*/*")}
    needed = set(_HASH.findall(" ".join(texts)))
    listings = _texts(stored[name] for name in needed & stored.keys() if name.endswith(".dir"))
    needed.update(_HASH.findall(" ".join(listings)))
    # Records of past runs go first, since they would name outputs that are gone.
    for run in list(cache.glob("runs/*/*")):
        for attempt in list(run.iterdir()):
            if not needed.issuperset(_HASH.findall("".join(_texts([attempt])).partition("\nouts:")[2])):
                _delete(attempt)
        if not any(run.iterdir()):
            run.rmdir()
    for name in stored.keys() - needed:
        _delete(stored[name])


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif path.exists():
        path.chmod(stat.S_IRUSR | stat.S_IWUSR)  # DVC makes its files read-only, and Windows won't delete those
        path.unlink()
