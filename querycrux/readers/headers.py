"""Telling which column is which, from a table's header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain, islice

from querycrux.base.errors import DataError
from querycrux.readers.files import Source
from querycrux.text.normalize import match_key

# Each field's usual headers, best first, where * stands for any text and ? for a letter. The first field must be there.
Headers = Mapping[str, Sequence[str]]
Record = tuple[int, tuple[str, ...], list[str]]  # a row's number, its headers and its cells

HEAD_ROWS = 40  # how far down a header may be
_MOST_CELLS = 2000


def with_columns(headers: Headers, named: Mapping[str, str]) -> Headers:
    """The usual headers, after any that params name. A header that is named serves no other field."""
    taken = {plain(header) for field, header in named.items() if field in headers}
    usual = {field: [alias for alias in aliases if plain(alias) not in taken] for field, aliases in headers.items()}
    return {field: [named[field], *aliases] if field in named else aliases for field, aliases in usual.items()}


def plain(header: str) -> str:
    """What two spellings of a header share. A remark in brackets at its end is left out."""
    return _plain(header[:200])


@lru_cache(maxsize=10_000)
def _plain(header: str) -> str:
    return re.sub(r"^g:|[_\-:\".]|(?<=.)\(.*\)$", "", match_key(header))


def positions(names: Sequence[str], headers: Headers) -> dict[str, int]:
    """Where each field is under this header, or nothing if the first field is not there."""
    free = {at: plain(name) for at, name in enumerate(names[:_MOST_CELLS])}
    found: dict[str, int] = {}
    for field, aliases in headers.items():
        fitting = [
            (rank, names[at].strip() != alias, at)
            for rank, (alias, wanted) in enumerate(zip(aliases, map(plain, aliases), strict=True))
            for at, name in free.items()
            if name == wanted or (("*" in wanted or "?" in wanted) and fnmatchcase(name, wanted))
        ]
        if fitting:
            found[field] = min(fitting)[-1]
            del free[found[field]]
        elif not found:
            break
    return found


def header_row(head: Sequence[Sequence[str]], headers: Headers) -> int | None:
    """Which of a table's first rows is its header: the one that names the most fields, then the widest."""
    best, best_score, is_set_off = None, (0, 0), True
    widths: list[int] = []  # of the rows above, comments aside
    for at, cells in enumerate(head):
        filled = [cell.strip() for cell in cells if cell.strip()]
        score = len(positions(cells, headers)), len(filled)
        # Under rows that are as wide, "keyword" is a row like them, unless they are a short title that is set off.
        is_entry = score[0] < 2 and len(filled) <= max(widths, default=0) and not (is_set_off and len(widths) < 3)
        if score[0] and score > best_score and not is_entry:
            best, best_score = at, score
        if not (is_set_off := not filled or filled[0].startswith("#")):
            widths.append(len(filled))
    return best


def missing_column(headers: Headers) -> str:
    field, aliases = next(iter(headers.items()))
    return (
        f"no {field} column: head it {' or '.join(aliases[:3])}, "
        f"or name it with --column {field}=HEADER or under ingest.columns in params.yaml"
    )


def under_header(
    source: Source, rows: Iterator[tuple[int, list[str]]], headers: Headers, delimiter: str = " "
) -> Iterator[Record]:
    """The records of numbered rows of cells. With no header, a single column is a list of the first field."""
    head = list(islice(rows, HEAD_ROWS))
    at = header_row([cells for _, cells in head], headers)
    filled = [(number, cells) for number, cells in head[:at] if any(map(str.strip, cells))]
    if at is not None:
        header = head[at][1]
        for number, _ in filled:
            source.tally.skip("above the header", number)
    elif 2 * sum(any(map(str.strip, cells[1:])) for _, cells in filled) > len(filled):
        raise DataError(f"{source.path} has {missing_column(headers)}")
    else:
        at, header = -1, []
    # Google Analytics starts each of its tables with comments.
    has_sections = at > 0 and bool(filled) and filled[0][1][0].startswith("#")
    names, is_ours, after_blank = tuple(header), True, False
    for number, cells in chain(head[at + 1 :], rows):
        if len(names) < 2:
            yield number, names, [delimiter.join(cells).rstrip(delimiter) if len(cells) != 1 else cells[0]]
        elif has_sections and after_blank and cells and cells[0].startswith("#") and not any(cells[1:]):
            is_ours = False
        elif not is_ours and positions(cells, headers):
            names, is_ours = tuple(cells), True
        elif not is_ours:
            source.tally.skip("in another table", number)
        elif cells != header:  # joined exports repeat their header
            yield number, names, cells
        after_blank = not any(cells)
