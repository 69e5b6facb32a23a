"""JSON, JSON Lines and XML feeds."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any
from xml.etree import ElementTree

from querycrux.base.errors import DataError
from querycrux.readers.files import MAX_ROW_LENGTH, Source, kind_of

SEVERAL = "\x1f"  # parts the values of a cell that was a list
_JSON_LINES = (".jsonl", ".ndjson")
_ROW_START = re.compile(r'\{\s*"|\[\s*"')
_NOT_JSON = "not JSON, or nested too deeply: put one object on each line"
_DEPTH = 4
_GOOGLE = "{http://base.google.com/ns/1.0}"
_FEED_ITEMS = ("item", "entry", "product")


def is_json(source: Source) -> bool:
    return kind_of(source.path) in (".json", *_JSON_LINES) or bool(
        re.match(r'\{\s*"[^"]*"\s*:', _first_lines(source)[0])
    )


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """The value on each line, or those of the list that the whole file holds. Each comes with its number."""
    first, second = _first_lines(source)
    is_named_lines = kind_of(source.path) != ".json"
    if not (_ROW_START.match(first) and _ROW_START.match(second)) and (not is_named_lines or first.startswith("[")):
        try:
            document = json.loads(_whole_text(source) or "[]")
        except (ValueError, RecursionError) as error:
            if not is_named_lines:
                raise source.error(getattr(error, "lineno", 1), _NOT_JSON) from None
        else:
            is_one_row = isinstance(document, list) and [*map(type, document)] == [str, dict]  # as spaCy writes one
            yield from enumerate(document if isinstance(document, list) and not is_one_row else [document], 1)
            return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            try:
                value = json.loads(line)
            except (ValueError, RecursionError):
                source.bad_row(number, _NOT_JSON)
            else:
                yield number, value


def inner_rows(wrapper: Mapping[str, Any], depth: int = _DEPTH) -> list[Any]:
    """The longest list of rows inside an object, such as an API's answer, that only wraps them."""
    lists = [inner_rows(value, depth - 1) if isinstance(value, dict) and depth else value for value in wrapper.values()]
    return max(
        (rows for rows in lists if isinstance(rows, list) and rows and type(rows[0]) in (dict, list)),
        key=len,
        default=[],
    )


def flattened(record: Mapping[Any, Any], depth: int = _DEPTH) -> dict[str, str]:
    """A record's cells as text. An object inside it gives names with dots, and a search engine's hit its document."""
    cells: dict[str, str] = {}
    for name, value in (record["_source"] if isinstance(record.get("_source"), dict) else record).items():
        if not isinstance(value, dict):
            cells[str(name)] = value if type(value) is str else as_text(value)
        elif depth:
            cells |= {f"{name}.{inner}": cell for inner, cell in flattened(value, depth - 1).items()}
    return cells


def as_text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        values = (value.get("name") if isinstance(value, dict) else value for value in cell)
        return SEVERAL.join(as_text(value) for value in values if not isinstance(value, list | dict | None))
    if isinstance(cell, float) and (cell.is_integer() or cell != cell):  # pandas writes NaN for an empty cell
        return str(int(cell)) if cell == cell else ""
    return "" if cell is None else str(cell)


def feed_items(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """The items of an RSS or Atom feed, such as Google Merchant's, by the names of their elements."""
    parser: Any = ElementTree.XMLPullParser(["end"])
    number = unread = 0
    try:
        with source.text() as text:
            for part in iter(partial(text.read, 2**16), ""):
                if (unread := unread + len(part)) > MAX_ROW_LENGTH:
                    raise source.error(number + 1, f"an item of over {MAX_ROW_LENGTH:,} characters")
                parser.feed(part.lstrip() if unread == len(part) and not number else part)
                for _, element in parser.read_events():
                    if _local_name(element) in _FEED_ITEMS and len(element):
                        number, unread = number + 1, 0
                        yield number, _children(element)
                        element.clear()
        parser.close()
    except ElementTree.ParseError as error:
        raise DataError(f"{source.path} is not whole XML ({error}): export it again") from error
    except UnicodeError as error:
        raise DataError(f"{source.path} is {source.undecodable}") from error
    if not number:
        raise DataError(f"{source.path} is not an RSS or Atom feed of products: export it as CSV")


def _children(item: ElementTree.Element) -> dict[str, str]:
    values: dict[str, dict[str, None]] = {}
    googles = {_local_name(child) for child in item if child.tag.startswith(_GOOGLE)}
    for child in item:
        if child.tag.startswith(_GOOGLE) or _local_name(child) not in googles:  # Atom has an id of its own
            values.setdefault(_local_name(child), {})[(child.text or "").strip()] = None
    return {name: SEVERAL.join(texts) for name, texts in values.items()}


def _local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _first_lines(source: Source) -> list[str]:
    with source.text() as text:
        lines = text.read(2**16).removeprefix("\ufeff").split("\n")
    return [*(line for line in lines if line.strip() and not line.startswith("```")), "", ""][:2]


def _whole_text(source: Source) -> str:
    """A small archive may not unpack into more than memory holds."""
    limit = max(MAX_ROW_LENGTH, 30 * source.path.stat().st_size)
    with source.text() as text:
        whole = text.read(limit + 1)
    if len(whole) > limit:
        raise DataError(f"{source.path} unpacks into too long a JSON document: unpack it, or save it as JSON Lines")
    return re.sub(r"(?m)^```.*", "", whole.removeprefix("\ufeff")).rstrip()
