"""Served queries, written as a log for the next retrain, with private numbers replaced."""

import json
import os
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from threading import Lock

from querycrux.server.watching import ServedModel, logger
from querycrux.text.codes import Codes
from querycrux.text.normalize import normalize
from querycrux.text.privacy import mask

MOST_WAITING = 100_000  # queries kept while the log cannot be written; beyond that, the oldest are dropped
_codes_of = lru_cache(maxsize=1)(Codes.load)


class QueryLog:
    """Each worker has a file for each hour. It ends in .part, which ingest passes over, until the hour is out."""

    def __init__(self, folder: Path, served: ServedModel) -> None:
        self._folder, self._served, self._flushing, self.problem = folder, served, Lock(), ""
        self._queries, self._lines = deque[str](maxlen=MOST_WAITING), deque[str](maxlen=MOST_WAITING)

    def add(self, queries: Iterable[str]) -> None:
        self._queries.extend([query for query in queries if query.strip()])

    def flush(self, closing: bool = False) -> None:
        with self._flushing:
            for _ in range(len(self._queries)):
                masked = mask(normalize(self._queries.popleft()), _codes_of(self._served.model.folder))
                self._lines.append(json.dumps({"query": masked}, ensure_ascii=False) + "\n")
            try:
                self._write(closing)
                self.problem = ""
            except OSError as error:
                if not self.problem:
                    logger.error("The query log cannot be written, so its queries wait in memory: %s", error)
                self.problem = f"the query log cannot be written: {error}"

    def _write(self, closing: bool) -> None:
        hour = datetime.now(UTC).strftime("served-%Y-%m-%d-%H")
        own = self._folder / f"{hour}-{os.getpid()}.jsonl.part"
        if self._lines:
            self._folder.mkdir(parents=True, exist_ok=True)
            _append(own, "".join(self._lines).encode())
            self._lines.clear()
        for part in self._folder.glob("served-*.jsonl.part"):
            if not part.name.startswith(hour) or (closing and part == own):
                with suppress(FileNotFoundError):  # another worker may finish it first
                    # The suffix keeps a restarted worker with the same process id from replacing an earlier file.
                    part.rename(part.with_name(f"{part.name.partition('.')[0]}-{os.urandom(3).hex()}.jsonl"))


def _append(path: Path, content: bytes) -> None:
    """All or nothing, since a query that was written twice would count as two searches."""
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("ab") as file:
            file.write(content)
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise
