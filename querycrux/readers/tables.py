"""The one table reader: plain lines, CSV, TSV, Excel, JSON Lines and Parquet, gzipped or not."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from querycrux.base.errors import DataError
from querycrux.readers.files import Tally, kind_of, open_bytes, read_lines
from querycrux.text.normalize import match_key

Headers = Mapping[str, Sequence[str]]  # each field's usual headers, best first. The first field must be there.
Row = tuple[int, dict[str, str]]

JSON_LINES = (".jsonl", ".ndjson", ".json")
SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_HEAD_ROWS = 30  # how far down a header may be
csv.field_size_limit(2**24)


def read_table(path: Path, headers: Headers, tally: Tally) -> Iterator[Row]:
    """Each non-blank row's number and fields, as text. A bare list fills the first field."""
    kind = kind_of(path)
    if kind in JSON_LINES:
        rows = _json_rows(path, headers)
    elif kind == ".parquet":
        rows = _parquet_rows(path, headers)
    elif kind in SHEETS:
        rows = _sheet_rows(path, headers)
    else:
        rows = _text_rows(path, headers)
    for number, fields in rows:
        if any(map(str.strip, fields.values())):
            yield number, fields
        else:
            tally.skip("blank", number)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """A record a line, or the records of one JSON list."""
    lines = read_lines(path)
    for number, line in enumerate(lines, 1):
        try:
            if line.lstrip().startswith("["):
                yield from enumerate(json.loads(line + "".join(lines)), number)
            elif line.strip():
                yield number, json.loads(line)
        except ValueError as error:
            raise DataError(f"{path}, row {number}: not JSON ({error}): put one object on each line") from error


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _plain(header: str) -> str:
    return re.sub(r"[_\-:\"]|\(.*\)$", "", match_key(header[:200]))


def _positions(cells: Sequence[str], headers: Headers) -> dict[str, int]:
    """Where each field is, if these cells are the header."""
    names = [_plain(cell) for cell in cells]
    positions: dict[str, int] = {}
    for field, aliases in headers.items():
        found = [names.index(_plain(alias)) for alias in aliases if _plain(alias) in names]
        if unused := [position for position in found if position not in positions.values()]:
            positions[field] = unused[0]
    return positions if next(iter(headers)) in positions else {}


def _no_column(where: object, cells: Iterable[str], headers: Headers) -> DataError:
    field, aliases = next(iter(headers.items()))
    return DataError(
        f"{where} has no {field} column among {', '.join(repr(cell[:30]) for cell in islice(cells, 12))}: "
        f"head it {' or '.join(aliases[:3])}, or name it under ingest.columns in params.yaml"
    )


def _json_rows(path: Path, headers: Headers) -> Iterator[Row]:
    layouts: dict[tuple[str, ...], dict[str, int]] = {}
    for number, record in read_json_lines(path):
        if isinstance(record, list):
            raise DataError(f"{path}, row {number}: a JSON list: put one object on each line")
        if not isinstance(record, dict):
            yield number, {next(iter(headers)): _as_text(record)}
            continue
        names, cells = tuple(record), list(record.values())
        if names not in layouts:
            layouts[names] = _positions(names, headers)
        if not layouts[names]:
            raise _no_column(f"{path}, row {number},", names, headers)
        yield number, {field: _as_text(cells[position]) for field, position in layouts[names].items()}


def _parquet_rows(path: Path, headers: Headers) -> Iterator[Row]:
    import pyarrow.parquet as pq  # slow to import, and `parse` seldom needs it

    with open_bytes(path) as stream:
        try:
            table = pq.ParquetFile(stream)
        except ValueError as error:
            raise DataError(f"{path} is not Parquet ({error}): export it again") from error
        names = table.schema_arrow.names
        fields = {field: names[position] for field, position in _positions(names, headers).items()}
        if not fields:
            raise _no_column(path, names, headers)
        batches = table.iter_batches(columns=list(fields.values()))
        for number, record in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield number, {field: _as_text(record[name]) for field, name in fields.items()}


def _sheet_rows(path: Path, headers: Headers) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    with open_bytes(path) as stream:
        try:
            book = CalamineWorkbook.from_filelike(stream)
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        except CalamineError as error:
            raise DataError(f"{path} is not a workbook ({error}): save it again as xlsx or CSV") from error

    sheets = [sheet for sheet in sheets if sheet.height]

    def cells(sheet: Any) -> Iterator[list[str]]:
        return ([_as_text(cell) for cell in row] for row in sheet.iter_rows())

    headed = [sheet for sheet in sheets if any(_positions(row, headers) for row in islice(cells(sheet), _HEAD_ROWS))]
    for sheet in headed or sheets[:1]:
        yield from _under_header(path, cells(sheet), headers)


def _text_rows(path: Path, headers: Headers) -> Iterator[Row]:
    lines = read_lines(path)
    head = list(islice(lines, 1000))
    filled = [line for line in head if line.strip()][:_HEAD_ROWS]
    is_table = kind_of(path) in (".csv", ".tsv")
    delimiter = _delimiter(filled, headers, is_table)
    if delimiter is None:
        # In a plain list, any line but the first is an entry, even one that reads "text".
        header = head.index(filled[0]) if filled and _positions(filled[:1], headers) else -1
        field = next(iter(headers))
        yield from ((at + 1, {field: line.rstrip("\n")}) for at, line in enumerate(chain(head, lines)) if at != header)
        return
    # Programs that write tabs seldom quote, and then a quotation mark is only part of a query.
    raw = delimiter == "\t" and not _is_quoted(list(islice((line for line in read_lines(path) if '"' in line), 10_000)))
    quoting = csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL
    reader = csv.reader(chain(head, lines), delimiter=delimiter, strict=True, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    try:
        yield from _under_header(path, reader, headers, delimiter)
    except csv.Error as error:
        raise DataError(
            f"{path}, at or before row {reader.line_num}: a quotation mark is out of place ({error}): "
            "quote the whole cell, and double the marks inside it"
        ) from error


def _is_quoted(lines: list[str]) -> bool:
    cells = [cell.rstrip("\n") for line in lines for cell in line.split("\t")]
    return sum(cell.startswith('"') for cell in cells) <= sum(cell.endswith('"') for cell in cells) and not any(
        re.match(r'"(?:[^"]|"")*+".', cell) for cell in cells
    )


def _delimiter(lines: list[str], headers: Headers, is_table: bool) -> str | None:
    """The delimiter that reveals a header. Without one, a table is taken to be commas, and other text a list."""
    scores = {
        delimiter: max(
            (len(_positions(line.split(delimiter), headers)) for line in lines if delimiter in line), default=0
        )
        for delimiter in "\t,;|"
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] >= (1 if is_table or best == "\t" else 2):
        return best
    steady = [mark for mark in ("\t;" if is_table else "\t") if lines and all(mark in line.strip() for line in lines)]
    return steady[0] if steady else "," if is_table else None


def _under_header(path: Path, rows: Iterator[list[str]], headers: Headers, delimiter: str = "") -> Iterator[Row]:
    head = list(islice(rows, _HEAD_ROWS))
    layouts = [_positions(cells, headers) for cells in head]
    positions = max(layouts, key=len, default={})
    start = layouts.index(positions) + 1 if positions else 0
    if not positions:
        filled = [cells for cells in head if any(map(str.strip, cells))]
        wide = [cells for cells in filled if any(map(str.strip, cells[1:]))]
        if len(wide) * 2 > len(filled):
            raise _no_column(path, wide[0], headers)
        positions = {next(iter(headers)): 0}
    header = head[start - 1] if start else [""]
    for number, cells in enumerate(chain(head[start:], rows), start + 1):
        if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
            if len(header) > 1:
                raise DataError(
                    f"{path}, row {number}: {len(cells)} cells under {len(header)} headers: "
                    f"put quotation marks around any cell that holds {delimiter!r}"
                )
            cells = [delimiter.join(cells)]
        if cells != header or len(header) == 1:  # joined exports repeat their header
            yield number, {field: cells[at] if at < len(cells) else "" for field, at in positions.items()}
