"""What a kill or a full disk leaves behind that would stop DVC from running again."""

import json
from contextlib import suppress
from itertools import chain
from pathlib import Path

import psutil
from dvc.schema import COMPILED_LOCKFILE_SCHEMA
from ruamel.yaml import YAML, YAMLError
from voluptuous import Invalid

_CLAIMS = ".dvc/tmp/rwlock"


def recover(project: Path) -> None:
    lock = project / "dvc.lock"
    if not is_dvc_running(project):
        (project / _CLAIMS).unlink(missing_ok=True)
    if lock.exists() and not _is_whole(lock):
        lock.unlink()  # DVC's run cache gives back every stage that it held


def is_dvc_running(project: Path) -> bool:
    """DVC asks only whether the process id exists, and a restarted container hands out the same ids again."""
    try:
        listed = json.loads((project / _CLAIMS).read_bytes())
    except (FileNotFoundError, ValueError):
        return False
    for holder in chain(listed.get("write", {}).values(), *listed.get("read", {}).values()):
        with suppress(psutil.Error):
            if any(Path(word).name == "dvc" for word in psutil.Process(holder["pid"]).cmdline()):
                return True
    return False


def _is_whole(lock: Path) -> bool:
    try:
        COMPILED_LOCKFILE_SCHEMA(YAML(typ="safe").load(lock))
    except (YAMLError, Invalid):
        return False
    return True
