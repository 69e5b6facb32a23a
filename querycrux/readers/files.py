"""Finding input files, and turning their bytes into lines."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, cast

import chardet

from querycrux.base.errors import DataError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
UNFINISHED = (".tmp", ".part", ".partial", ".crdownload")
WAITING = ".waiting"  # during a scheduled retrain, lists the logs that are still being written
_SAMPLE_LINES = 2000


@dataclass
class Tally:
    """What became of a file's rows."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    first_rows: dict[str, int] = field(default_factory=dict)

    def skip(self, reason: str, row: int) -> None:
        self.skipped[reason] += 1
        self.first_rows.setdefault(reason, row)

    def __str__(self) -> str:
        skips = [
            f"; skipped {count:,}: {reason}"
            + (f" (first at row {row})" if (row := self.first_rows.get(reason)) else "")
            for reason, count in self.skipped.items()
        ]
        return f"read {self.read:,} rows{''.join(skips)}"


def files_under(path: Path) -> list[Path]:
    """A file, or a folder's files in name order, less hidden ones, Excel's locks and unfinished downloads."""
    if path.is_file():
        return [path]
    waiting = (path / WAITING).read_text(encoding="utf-8").split("\n") if (path / WAITING).exists() else []
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and file.suffix not in UNFINISHED
        and file.relative_to(path).as_posix() not in waiting
        and file.name not in ("Thumbs.db", "desktop.ini")
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
    )


def kind_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path} cannot be read ({error}): check the path, or export it again") from error


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        # Plain ASCII lines say nothing of the encoding, and would drown the few that do. UTF-16 has none.
        telling = (line for line in stream if not line.isascii() or b"\0" in line)
        encoding = chardet.detect(b"".join(islice(telling, _SAMPLE_LINES)), include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise DataError(f"{path} is not text: save it as CSV, xlsx, JSON Lines or Parquet, with that ending")
        stream.seek(0)
        try:
            # Text pasted from a chat comes fenced.
            yield from ("\n" if line.startswith("```") else line for line in io.TextIOWrapper(stream, encoding))
        except UnicodeError as error:
            raise DataError(
                f"{path} starts as {encoding} text and goes on as something else: save it as UTF-8"
            ) from error
