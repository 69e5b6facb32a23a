"""Served queries, written as a log for the next retrain, with private numbers replaced."""

import json
import os
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from querycrux.text.normalize import MAX_QUERY_LENGTH, normalize
from querycrux.text.privacy import mask

MOST_WAITING = 100_000


class QueryLog:
    """Each worker has a file for each hour. It ends in .part, which ingest passes over, until the hour is out."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._waiting = folder, deque[str](maxlen=MOST_WAITING)

    def add(self, queries: Iterable[str]) -> None:
        self._waiting.extend(query for query in queries if query.strip() and len(query) <= MAX_QUERY_LENGTH)

    def flush(self, closing: bool = False) -> None:
        hour = datetime.now(UTC).strftime("served-%Y-%m-%d-%H")
        own = self._folder / f"{hour}-{os.getpid()}.jsonl.part"
        if queries := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            with own.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps({"query": mask(normalize(q))}, ensure_ascii=False) + "\n" for q in queries)
        for part in self._folder.glob("served-*.jsonl.part"):
            if not part.name.startswith(hour) or (closing and part == own):
                with suppress(FileNotFoundError):  # another worker may finish it first
                    # The suffix keeps a restarted worker with the same process id from replacing an earlier file.
                    part.rename(part.with_name(f"{part.name.partition('.')[0]}-{os.urandom(3).hex()}.jsonl"))
