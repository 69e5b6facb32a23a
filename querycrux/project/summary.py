"""What `train` tells a person of the files that it read, and of how good the model is."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from querycrux.readers.files import Tally
from querycrux.training.data.store import read_json

LISTED_LOGS = 5
_STARTERS_TESTS = ("data/test/starter", "data/labelled/starter/")


def summary(project: Path, metrics: dict[str, Any]) -> Iterator[str]:
    files = read_json(project / "out/ingest/files.json")
    yield from _files({name: Tally.restored(tally) for name, tally in files.items()})
    for name, figures in metrics.items():
        yield f"{name}: {json.dumps(figures, ensure_ascii=False)}"
    for name, figures in metrics.items():
        if isinstance(figures, dict) and "right" in figures:
            exactly = f" ({figures['right_exact']:.1%} with the exact words)" if "right_exact" in figures else ""
            yield f"Of all the test rows in {name}, {figures['right']:.1%} are answered rightly{exactly}."
    if tests_are_the_starters(list(files)):
        yield (
            "These test rows are the starter's and not your shop's, so expect less on your own queries. "
            "To find out, correct the rows that `querycrux review --random` gives, and put them in data/test/."
        )


def tests_are_the_starters(files: list[str]) -> bool:
    """With no test file, the test rows are held out of the labelled ones: the shop's own, if it has any."""
    tests, labelled = ([name for name in files if name.startswith(f"data/{kind}/")] for kind in ("test", "labelled"))
    return bool(sources := tests or labelled) and all(name.startswith(_STARTERS_TESTS) for name in sources)


def _files(tallies: dict[str, Tally]) -> Iterator[str]:
    """The shop's own files. Logs pile up by the hour, so only the last few are named."""
    older = [name for name in tallies if name.startswith("data/logs/")][:-LISTED_LOGS]
    if older:
        read = sum(tallies[name].read for name in older)
        skipped = sum(sum(tallies[name].skipped.values()) for name in older)
        yield f"{len(older):,} earlier logs: read {read:,} rows, skipped {skipped:,} (see out/ingest/files.json)"
    for name in sorted(tallies.keys() - set(older)):
        if "/starter" not in name:
            yield f"{name}: {tallies[name]}"
