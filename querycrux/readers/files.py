"""Finding input files, turning their bytes into lines, and accounting for their rows."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, cast

from querycrux.base.errors import DataError
from querycrux.readers.decoding import DAMAGE, MARK_DAMAGE, UTF_8, codec_of, is_whole

UNFINISHED = (".tmp", ".part", ".partial", ".crdownload")
WAITING = ".waiting"  # during a scheduled retrain, lists the logs that are still being written
MAX_ROW_LENGTH = 2**21  # in characters: room for a product's HTML, and little memory
_MOST_COLUMNS = 500


@dataclass
class Tally:
    """What became of a file's rows and columns."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    first_rows: dict[str, int] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # each header with the field that it filled, or ""
    encoding: str = ""

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> "Tally":
        """The tally whose `vars` were saved as JSON."""
        return cls(**{**saved, "skipped": Counter(saved["skipped"])})

    def skip(self, reason: str, row: int) -> None:
        self.skipped[reason] += 1
        self.first_rows.setdefault(reason, row)

    def note_columns(self, names: Sequence[str], uses: Mapping[int, str]) -> None:
        for at, name in enumerate(name.strip()[:80].encode(errors="replace").decode() for name in names):
            if name and not self.columns.get(name) and len(self.columns) < _MOST_COLUMNS:
                self.columns[name] = uses.get(at, "")

    def __str__(self) -> str:
        parts = [f"read {self.read:,} rows" + (f" as {self.encoding}" if self.encoding else "")]
        for reason, count in self.skipped.items():
            first = f" (first at row {row})" if (row := self.first_rows.get(reason)) else ""
            parts += [f"skipped {count:,}: {reason}{first}"] if count else []
        text = "; ".join(parts)
        if used := [f"{name!r} as {use}" for name, use in self.columns.items() if use]:
            text += f"\n  columns used: {', '.join(used)}"
        if ignored := [repr(name) for name, use in self.columns.items() if not use]:
            text += f"\n  columns ignored: {', '.join(ignored)}"
        return text


@dataclass
class Source:
    """A file that is being read. No message about it quotes a row, since rows can hold private text."""

    path: Path
    tally: Tally = field(default_factory=Tally)
    encoding: str = UTF_8
    skips_bad_rows: bool = False

    def error(self, row: int, problem: str) -> DataError:
        return DataError(f"{self.path}, row {row}: {problem}")

    def bad_row(self, row: int, problem: str) -> None:
        if not self.skips_bad_rows:
            raise self.error(row, problem)
        self.tally.skip(problem, row)

    @property
    def undecodable(self) -> str:
        return (
            f"not {self.tally.encoding or 'UTF-8'} text: save the file as UTF-8, or name its encoding "
            "with --encoding or under ingest.encoding in params.yaml"
        )

    @cached_property
    def codec(self) -> str:
        with open_bytes(self.path) as stream:
            codec = codec_of(self.path, stream, self.encoding)
        self.tally.encoding = "" if codec.lower() in ("ascii", "utf-8", "utf-8-sig") else codec
        return codec

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file's text, with DAMAGE for any bytes that could not be decoded."""
        with open_bytes(self.path) as stream:
            try:
                yield io.TextIOWrapper(stream, self.codec, MARK_DAMAGE)
            except UnicodeError as error:  # UTF-16 was named, and its byte-order mark is missing
                raise DataError(f"{self.path} is {self.undecodable}") from error

    def lines(self) -> Iterator[str]:
        """A line that is too long to hold is a bad row, and comes as a blank one."""
        number = damaged = 0
        with self.text() as text:
            parts = iter(partial(text.readline, MAX_ROW_LENGTH), "")
            for number, line in enumerate(parts, 1):
                if len(line) == MAX_ROW_LENGTH and line[-1] != "\n":
                    self.bad_row(number, f"a line of over {MAX_ROW_LENGTH:,} characters")
                    line = "\n"
                    next((part for part in parts if part[-1] == "\n"), None)
                elif not line.isascii():
                    damaged += DAMAGE in line
                    line = line.removeprefix("\ufeff")
                yield "\n" if line.startswith("```") else line  # text pasted from a chat comes fenced
        # A few cut characters cost their own rows. Many mean a wrong encoding, which garbles the other rows too.
        if damaged > 2 + number // 10:
            raise DataError(f"{self.path} is {self.undecodable}")

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self.lines(), 1):
            if is_whole(line):
                yield number, line
            else:
                self.bad_row(number, self.undecodable)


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


def read_lines(path: Path, encoding: str = UTF_8) -> Iterator[str]:
    return (line for _, line in Source(path, encoding=encoding).numbered_lines())
