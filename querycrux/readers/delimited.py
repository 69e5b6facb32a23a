"""CSV, TSV and plain lists."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from querycrux.readers.files import MAX_ROW_LENGTH, Source, Tally, kind_of
from querycrux.readers.headers import HEAD_ROWS, Headers, Record, header_row, positions, under_header

DELIMITERS = ",\t;|"
_SAMPLE_WIDTH = 5000
_MOST_LINES = 5000  # of one row
_STRAY_QUOTE = "a quotation mark is out of place: quote the whole cell, and double the marks inside it"
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))


def text_records(source: Source, headers: Headers) -> Iterator[Record]:
    lines = source.lines()
    head = list(islice(lines, HEAD_ROWS))
    is_table = kind_of(source.path) in (".csv", ".tsv")
    # Cut at every mark that could be a delimiter, a header shows itself before the real one is known.
    pieces = [re.split(f"[{DELIMITERS}]", line[: _SAMPLE_WIDTH * 10]) for line in head]
    at = header_row(pieces, headers)
    sample = [line for line in head[at:] if line.strip()]
    if at is None:
        marks = [mark for mark in ("\t;" if is_table else "\t") if all(mark in line.strip() for line in sample)]
    else:
        # In other text than a table, "query, red" is more likely a query than a header.
        least = 1 if is_table or "\t" in head[at] else 2
        marks = [mark for mark in DELIMITERS if mark in head[at]]
        marks = [mark for mark in marks if len(positions(head[at].split(mark), headers)) >= least]
    if not marks and not is_table:
        return _list_records(head, lines, headers)
    usual = "\t" if kind_of(source.path) == ".tsv" else ","
    delimiter = (len(marks) > 1 and _dialect(sample, marks).delimiter) or [*marks, usual][0]
    layout = positions(head[at].split(delimiter), headers) if at is not None and marks else {}
    reader = _Rows(source, chain(head, lines), delimiter, next(iter(layout.values()), None))
    return under_header(source, iter(reader), headers, delimiter)


def _list_records(head: list[str], lines: Iterator[str], headers: Headers) -> Iterator[Record]:
    """In a plain list, any line but the first is an entry, even one that reads "text"."""
    first = next((at for at, line in enumerate(head) if line.strip()), 0)
    start = first + 1 if head and positions([head[first]], headers) else 0
    names = (head[first].strip(),) if start else ()
    return ((number, names, [line.rstrip("\n")]) for number, line in enumerate(chain(head[start:], lines), start + 1))


def _dialect(lines: list[str], delimiters: list[str]) -> Any:
    import clevercsv  # slow to import

    sample = "".join(line for line in lines if len(line) <= _SAMPLE_WIDTH)
    found = clevercsv.Sniffer().sniff(sample, delimiters=delimiters) if sample else None
    return found or clevercsv.dialect.SimpleDialect(delimiters[0], '"', "")


def _is_quoted(source: Source) -> bool:
    """Programs that write tabs seldom quote, and then a quotation mark is only part of a query."""
    lines = Source(source.path, Tally(), source.codec, skips_bad_rows=True).lines()
    telling = (line for line in lines if '"' in line and len(line) <= _SAMPLE_WIDTH)
    return _dialect(list(islice(telling, 200)), ["\t"]).quotechar == '"'


class _Rows:
    """A CSV reader that loses only the line with a stray quotation mark, and not those that the mark would swallow."""

    def __init__(self, source: Source, lines: Iterator[str], delimiter: str, main_column: int | None) -> None:
        self._source, self._lines, self._delimiter, self._main_column = source, lines, delimiter, main_column
        self._taken: list[str] = []  # the lines of the row that is being read
        self._again: deque[str] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        quoting: Any = csv.QUOTE_NONE if self._delimiter == "\t" and not _is_quoted(self._source) else csv.QUOTE_MINIMAL
        padded = self._main_column is not None  # a single column keeps the spaces after its commas
        number, taken = 1, self._taken
        while True:
            try:
                for cells in csv.reader(
                    self._feed(), delimiter=self._delimiter, strict=True, skipinitialspace=padded, quoting=quoting
                ):
                    if len(taken) > 2 and self._swallowed_rows(cells):
                        raise csv.Error
                    yield number, cells
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                self._source.bad_row(number, _STRAY_QUOTE)
                self._again.extendleft(reversed(taken[1:]))
                taken.clear()
                number += 1

    def _feed(self) -> Iterator[str]:
        length = 0
        while line := self._again.popleft() if self._again else next(self._lines, ""):
            length = len(line) + (length if self._taken else 0)
            self._taken.append(line)
            if length > MAX_ROW_LENGTH or len(self._taken) > _MOST_LINES:
                raise csv.Error
            yield line

    def _swallowed_rows(self, cells: list[str]) -> bool:
        """A query or a title may hold line breaks, but not between lines that each look like a whole row."""
        if self._main_column is None or self._main_column >= len(cells) or "\n" not in cells[self._main_column]:
            return False
        return all(line.count(self._delimiter) >= len(cells) - 1 for line in self._taken)
