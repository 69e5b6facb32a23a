"""Labelled rows, from whichever tool wrote them: as objects with offsets, as CoNLL columns, or as markup."""

import ast
import json
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from querycrux.base.errors import DataError
from querycrux.base.examples import Example, Mark
from querycrux.base.roles import ROLES, WANTED
from querycrux.readers.annotations import from_objects
from querycrux.readers.conll import chunks, conll_columns, from_conll
from querycrux.readers.decoding import is_whole
from querycrux.readers.documents import is_json, json_values
from querycrux.readers.files import UTF_8, Source, Tally, kind_of
from querycrux.readers.headers import plain, positions
from querycrux.readers.lexicons import usual_label
from querycrux.readers.markup import NOT_EXAMPLES, Rows, from_markup, markdown_examples, yaml_examples
from querycrux.readers.tables import SHEETS, table_rows
from querycrux.text.normalize import MAX_QUERY_LENGTH

__all__ = ["chunks", "read_labelled", "read_markup", "require_spans", "to_markup"]

HEADERS = {
    "text": ["labelled", "labeled", "text", "query", "sentence", "data"],
    "spans": ["spans", "entities", "label", "labels", "ner"],
    "annotation_id": ["annotation_id"],
}


def read_labelled(path: Path, tally: Tally, encoding: str = UTF_8) -> list[Example]:
    """Labels are dear, so a bad row is an error that names it."""
    source, examples = Source(path, tally, encoding), []
    for number, text, marks in _rows(source):
        if not text.strip():
            tally.skip("blank", number)
        elif len(text) > MAX_QUERY_LENGTH:
            tally.skip(f"over {MAX_QUERY_LENGTH:,} characters", number)
        else:
            examples.append(_checked(source, number, text, marks))
    tally.read += len(examples)
    return examples


def read_markup(path: Path, number: int, line: str) -> Example | None:
    """One line of markup, or None for a comment or a blank line. The path and number are for an error to name."""
    source = Source(path)
    return next((_checked(source, *row) for row in from_markup(source, [(number, line)])), None)


def require_spans(path: Path, examples: list[Example], tally: Tally) -> None:
    """A file with no span at all was most likely misread. Only Rasa's files of stories are meant to have none."""
    if not any(example.marks for example in examples) and (examples or not tally.skipped[NOT_EXAMPLES]):
        raise DataError(
            f"{path} yields no span: write spans as [text](label) or in another form that docs/data.md lists. "
            "Rows that are meant to have none can share a file with rows that have some"
        )


def to_markup(example: Example) -> str:
    return "".join(
        f"[{text}]({mark.label}{'' if mark.role == WANTED else '/' + mark.role})" if mark else text
        for text, mark in example.pieces()
    )


def _rows(source: Source) -> Rows:
    kind = kind_of(source.path)
    if kind in (".csv", ".parquet", *SHEETS):
        return _from_table(source)
    if is_json(source):
        return from_objects(source, json_values(source))
    lines = list(source.numbered_lines())
    if kind in (".yml", ".yaml"):
        return from_markup(source, yaml_examples(source, lines))
    if kind == ".md":
        return from_markup(source, markdown_examples(source, lines))
    if kind == ".py":  # spaCy's TRAIN_DATA, which is parsed and never run
        pairs = _literal(re.sub(r"(?m)^\w+\s*=\s*", "", "".join(line for _, line in lines), count=1))
        return from_objects(source, enumerate(pairs if isinstance(pairs, list) else [""], 1))
    if columns := conll_columns(lines):
        return from_conll(source, lines, columns)
    if lines and "\t" in lines[0][1] and positions(lines[0][1].split("\t"), HEADERS):
        return _from_table(source)
    return from_markup(source, lines)


def _from_table(source: Source) -> Rows:
    """A column of markup, or one of text beside one of spans as JSON."""

    def layout(names: tuple[str, ...]) -> dict[str, int]:
        found = positions(names, HEADERS)
        if "annotation_id" in found:  # Label Studio, whose other columns may hold the spans
            found.pop("spans", None)
            own = {"annotator", "id", "createdat", "updatedat", "leadtime"}
            found |= {
                f"spans#{at}": at
                for at, name in enumerate(names)
                if at not in found.values() and plain(name) not in own
            }
        return found

    rows = list(table_rows(source, HEADERS, layout))
    if not any(
        cell.lstrip().startswith("[") for _, row in rows for field, cell in row.items() if field.startswith("spans")
    ):
        return from_markup(source, ((number, row["text"]) for number, row in rows))
    records: list[tuple[int, Any]] = []
    for number, row in rows:
        lists = {
            field: _literal(cell)
            for field, cell in row.items()
            if field.startswith("spans") and cell.lstrip().startswith("[")
        }
        if None in lists.values():
            raise source.error(number, "the spans are not a JSON list: export the file again")
        records.append((number, row | ({"spans": []} if row.get("spans") == "" else {}) | lists))
    return from_objects(source, records)


def _literal(text: str) -> Any:
    """The value of JSON, or of the Python that pandas writes for a list. None if it is neither."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(text.strip())
    return None


def _checked(source: Source, number: int, text: str, marks: list[Mark]) -> Example:
    if not is_whole(text):
        raise source.error(number, source.undecodable)
    checked = []
    for mark in marks:
        start, end, label, role, _ = mark
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text) and text[start:end].strip()):
            raise source.error(
                number, f"a span doesn't fit a text of {len(text)} characters: count them from 0, and leave the end out"
            )
        if not isinstance(label, str) or not label.strip() or role not in ROLES:
            raise source.error(number, f"the span at {start} needs a label, and a role among {', '.join(ROLES)}")
        covered = text[start:end]
        start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
        checked.append(mark._replace(start=start, end=end, label=usual_label(label)))
    checked = sorted(set(checked))
    for left, right in pairwise(checked):
        if left.overlaps(right):
            raise source.error(number, f"the spans at {left.start} and {right.start} overlap: keep one of them")
    return Example(text, tuple(checked))
