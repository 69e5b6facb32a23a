"""The one table reader: plain lines, CSV, TSV, Excel, JSON, XML feeds and Parquet, gzipped or not."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any

from querycrux.base.errors import DataError
from querycrux.readers.decoding import is_whole
from querycrux.readers.delimited import text_records
from querycrux.readers.documents import as_text, feed_items, flattened, inner_rows, is_json, json_values
from querycrux.readers.files import UTF_8, Source, Tally, kind_of, open_bytes
from querycrux.readers.headers import HEAD_ROWS, Headers, Record, header_row, missing_column, positions, under_header

Row = tuple[int, dict[str, str]]
Layout = Callable[[tuple[str, ...]], dict[str, int]]  # from a header to the place of each field under it

SHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TOTAL_CELLS = {"grand total", "总计"}  # Google Analytics names its row of totals in a cell past the last header


def read_table(path: Path, headers: Headers, tally: Tally, encoding: str = UTF_8) -> Iterator[Row]:
    """Each non-blank row's number and fields, as text. A bare list fills the first field. A bad row is an error."""
    return table_rows(Source(path, tally, encoding), headers)


def table_rows(source: Source, headers: Headers, layout: Layout | None = None) -> Iterator[Row]:
    """`read_table` for any source. A `layout` places the fields where headers alone cannot."""

    @lru_cache(maxsize=100)
    def placed(names: tuple[str, ...]) -> dict[str, int]:
        if not names:
            return {next(iter(headers)): 0}
        found = layout(names) if layout else positions(names, headers)
        if found:
            source.tally.note_columns(names, {at: field.partition("#")[0] for field, at in found.items()})
        return found

    has_unplaced = has_placed = False
    last = None
    for number, names, cells in _records(source, headers, placed):
        if names is not last:
            last, places, width = names, placed(names), max(1, len(names))
        if not places:
            has_unplaced = True
            source.bad_row(number, missing_column(headers))
            continue
        has_placed = True
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width and (extra := "".join(cells[width:]).strip()):
            if extra.lower() in _TOTAL_CELLS:
                source.tally.skip("a total", number)
            else:
                source.bad_row(
                    number, "more cells than headers: put quotation marks around a cell that holds the delimiter"
                )
            continue
        fields = {field: cells[at] for field, at in places.items()}
        if not (text := "".join(fields.values()).strip()):
            source.tally.skip("blank", number)
        elif is_whole(text):
            yield number, fields
        else:
            source.bad_row(number, source.undecodable)
    if has_unplaced and not has_placed:
        raise DataError(f"{source.path} has {missing_column(headers)}")


def _records(source: Source, headers: Headers, placed: Layout) -> Iterator[Record]:
    kind = kind_of(source.path)
    if kind == ".parquet":
        return _parquet_records(source, placed)
    if kind in SHEETS:
        return _sheet_records(source, headers)
    if kind in (".xml", ".rss", ".atom"):
        return ((number, tuple(item), list(item.values())) for number, item in feed_items(source))
    return _json_records(source, json_values(source), placed) if is_json(source) else text_records(source, headers)


def _json_records(source: Source, values: Iterable[tuple[int, Any]], placed: Layout) -> Iterator[Record]:
    for number, value in values:
        if isinstance(value, list):
            source.bad_row(number, "a JSON list: put one object on each line")
        elif not isinstance(value, dict):
            yield number, (), [as_text(value)]
        elif placed(names := tuple(cells := flattened(value))) or not (rows := inner_rows(value)):
            yield number, names or ("",), list(cells.values())
        else:
            for at, inner in enumerate((flattened(row) if isinstance(row, dict) else {} for row in rows), number):
                yield at, tuple(inner) or ("",), list(inner.values())


def _parquet_records(source: Source, placed: Layout) -> Iterator[Record]:
    import pyarrow as pa  # slow to import, and `parse` seldom needs it
    import pyarrow.parquet as pq

    with open_bytes(source.path) as stream:
        try:
            batches, numbers = pq.ParquetFile(stream).iter_batches(), count(1)
        except ValueError as error:
            raise DataError(f"{source.path} is not Parquet ({error}): export it again") from error
        for table in map(pa.table, batches):
            while any(map(pa.types.is_struct, table.schema.types)):
                table = table.flatten()
            used = placed(names := tuple(table.column_names)).values()
            columns = [
                map(as_text, table[at].to_pylist()) if at in used else [""] * len(table) for at in range(len(names))
            ]
            yield from ((next(numbers), names, list(cells)) for cells in zip(*columns, strict=True))


def _sheet_records(source: Source, headers: Headers) -> Iterator[Record]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with open_bytes(source.path) as stream:
        try:
            book = CalamineWorkbook.from_filelike(stream)
            shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
        except CalamineError as error:
            raise DataError(f"{source.path} is not a workbook ({error}): save it again as xlsx or CSV") from error

    def rows(sheet: Any) -> Iterator[list[str]]:
        return ([as_text(cell) for cell in row] for row in sheet.iter_rows())

    sheets = [sheet for sheet in sheets if sheet.height]
    headed = [sheet for sheet in sheets if header_row(list(islice(rows(sheet), HEAD_ROWS)), headers) is not None]
    chosen = headed or sheets[:1]
    source.tally.skipped += {
        "a hidden sheet": len(book.sheet_names) - len(shown),
        f"a sheet with no {next(iter(headers))} column": len(sheets) - len(chosen),
    }
    for sheet in chosen:
        yield from under_header(source, enumerate(rows(sheet), 1), headers)
