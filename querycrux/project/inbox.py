"""Checking the logs before an unattended retrain."""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.readers.files import UTF_8, WAITING, Tally, files_under
from querycrux.readers.logs import read_log
from querycrux.training.data.store import read_json, write_json

_UNREPORTED = ".unreported"


@contextmanager
def screened(
    project: Path, columns: Mapping[str, str], settle_seconds: float | None, encoding: str = UTF_8
) -> Iterator[list[str]]:
    """Keeps ingest from logs that are still being written, and sets broken ones aside. Gives a note on each.

    With no `settle_seconds` a person is at hand, and ingest stops at a broken file with its error instead.
    """
    logs, notes = project / "data/logs", []
    (logs / WAITING).unlink(missing_ok=True)
    if settle_seconds is not None:
        record = project / ".cache/checked.json"
        checked, sound, waiting = set(read_json(record) if record.exists() else ()), [], []
        for file in files_under(logs):
            name, status = file.relative_to(logs).as_posix(), file.stat()
            stamp = f"{name} {status.st_size} {status.st_mtime_ns}"
            if abs(time.time() - status.st_mtime) < settle_seconds and stamp not in checked:
                waiting.append(name)
                notes.append(f"{name} waits: it may still be being written")
            elif stamp in checked or not (problem := _problem(file, columns, encoding)):
                sound.append(stamp)
            else:
                notes.append(f"{name} was moved to {_set_aside(file, project, problem)}: {problem}")
        record.parent.mkdir(exist_ok=True)
        write_json(record.with_suffix(".part"), sound)
        record.with_suffix(".part").replace(record)
        if waiting:
            (logs / WAITING).write_text("\n".join(waiting), encoding="utf-8")
    try:
        yield notes
    finally:
        (logs / WAITING).unlink(missing_ok=True)


def newly_set_aside(project: Path) -> list[str]:
    """Names each file once. A mark on disk remembers it, since the run that moved it may have been killed."""
    names = []
    for mark in sorted(project.glob(f"set-aside/*/{_UNREPORTED}")):
        names.append(mark.read_text(encoding="utf-8"))
        mark.unlink()
    return names


def _problem(file: Path, columns: Mapping[str, str], encoding: str) -> str:
    tally = Tally()
    try:
        deque(read_log(file, columns, tally, encoding), 0)
    except DataError as error:
        return str(error)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # or one odd file would fail every later run
        return f"it cannot be read ({type(error).__name__})"
    return "" if tally.read else "no row holds a query"


def _set_aside(file: Path, project: Path, problem: str) -> Path:
    folder = project / "set-aside" / f"{time.strftime('%Y-%m-%d')}-{time.time_ns()}"
    folder.mkdir(parents=True)
    (folder / f"{file.name}.reason.txt").write_text(problem + "\n", encoding="utf-8")
    (folder / _UNREPORTED).write_text(file.name, encoding="utf-8")
    return file.rename(folder / file.name).relative_to(project)
