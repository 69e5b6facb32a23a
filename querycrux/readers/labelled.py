"""Labelled rows: span JSON Lines, CoNLL columns, or Rasa's `[text](label)` markup."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from querycrux.base.errors import DataError
from querycrux.base.examples import Example, Mark
from querycrux.base.roles import OTHER, PRODUCT, ROLES, WANTED
from querycrux.readers.files import Tally, kind_of, read_lines
from querycrux.readers.tables import JSON_LINES, SHEETS, read_json_lines, read_table
from querycrux.text.normalize import MAX_QUERY_LENGTH

UNTYPED = "entity"
_MARKUP = re.compile(r"\[(?P<text>[^\[\]]+)\](?:\((?P<label>[^()]+)\)|(?P<json>\{[^{}]*\}))")
_CONLL_ROW = re.compile(r".*\s(?:O|[BIESLUM](?:[-_]\S+)?)\s*")
_HAN = re.compile("[\u2e80-\u9fff\uff00-\uffef]")

Rows = Iterator[tuple[int, str, list[Mark]]]


def read_labelled(path: Path, tally: Tally) -> list[Example]:
    kind = kind_of(path)
    if kind in JSON_LINES:
        rows = _from_json(path)
    elif kind in (".csv", *SHEETS):
        cells = read_table(path, {"labelled": ["labelled", "labeled", "text", "query"]}, tally)
        rows = _from_markup(path, ((number, fields["labelled"]) for number, fields in cells))
    else:
        lines = list(enumerate(read_lines(path), 1))
        filled = [line for _, line in lines if line.strip() and not line.startswith("# ")]
        if 2 * sum(bool(_CONLL_ROW.fullmatch(line)) for line in filled) > len(filled):
            rows = _from_conll(path, lines)
        else:
            rows = _from_markup(path, _rasa_examples(lines) if kind in (".yml", ".yaml", ".md") else lines)
    examples = []
    for number, text, marks in rows:
        if not text.strip():
            tally.skip("blank", number)
        elif len(text) > MAX_QUERY_LENGTH:
            tally.skip(f"over {MAX_QUERY_LENGTH:,} characters", number)
        else:
            examples.append(Example(text, _checked(f"{path}, row {number}", text, marks)))
    tally.read += len(examples)
    return examples


def to_markup(example: Example) -> str:
    return "".join(
        f"[{text}]({mark.label}{'' if mark.role == WANTED else '/' + mark.role})" if mark else text
        for text, mark in example.pieces()
    )


def chunks(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """The spans of BIO or BIOES tags, read as conlleval reads them: an I tag may also open one."""
    spans: list[tuple[int, int, str]] = []
    is_open = False
    for at, tag in enumerate(tags):
        place, label = tag[0], tag[2:] or UNTYPED
        if place in "IMEL" and is_open and spans[-1][2] == label:
            spans[-1] = (spans[-1][0], at + 1, label)
        elif place != "O":
            spans.append((at, at + 1, label))
        is_open = place in "BIM"
    return spans


def _checked(where: str, text: str, marks: list[Mark]) -> tuple[Mark, ...]:
    checked = []
    for mark in marks:
        start, end, label, role, _ = mark
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text) and text[start:end].strip()):
            raise DataError(
                f"{where}: the span {start!r} to {end!r} doesn't fit a text of {len(text)} characters: "
                "count characters from 0, and leave the end out"
            )
        if not isinstance(label, str) or not label.strip() or role not in ROLES:
            raise DataError(f"{where}: found {label!r} as {role!r}: give a label, and a role among {', '.join(ROLES)}")
        covered = text[start:end]
        checked.append(mark._replace(start=end - len(covered.lstrip()), end=start + len(covered.rstrip())))
    checked = sorted(set(checked))
    for left, right in pairwise(checked):
        if left.overlaps(right):
            raise DataError(f"{where}: the spans at {left.start} and {right.start} overlap: keep one of them")
    return tuple(checked)


def _from_json(path: Path) -> Rows:
    rows = []
    for number, record in read_json_lines(path):
        try:
            text = record["text"] + ""
            spans = record[next(key for key in ("spans", "entities", "label", "labels") if key in record)]
            rows.append((number, text, [_json_mark(f"{path}, row {number}", text, span) for span in spans]))
        except (KeyError, TypeError, StopIteration) as error:
            expected = '{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}'
            raise DataError(f"{path}, row {number}: not a labelled row: write it as {expected}") from error
    # `central` and `other` are shorthand for a wanted and an unwanted product.
    if any(mark.label == "central" for *_, marks in rows for mark in marks):
        roles = {"central": WANTED, "other": OTHER}
        for *_, marks in rows:
            marks[:] = [m._replace(label=PRODUCT, role=roles[m.label]) if m.label in roles else m for m in marks]
    return iter(rows)


def _json_mark(where: str, text: str, span: Any) -> Mark:
    if isinstance(span, list):
        span = dict(zip(("start", "end", "label"), span, strict=False))
    start, end = (int(float(at)) if re.fullmatch(r"\d+(\.0)?", str(at)) else at for at in (span["start"], span["end"]))
    mark = Mark(start, end, span.get("label") or span["entity"], span.get("role") or WANTED)
    if "text" in span and text[mark.start : mark.end] != span["text"]:
        raise DataError(f"{where}: the offsets {mark.start} to {mark.end} don't give the span's text: mend them")
    return mark


def _from_conll(path: Path, lines: list[tuple[int, str]]) -> Rows:
    rows = [row for row in lines if not row[1].startswith("-DOCSTART-")]
    rows = [row for row in rows if not row[1].startswith("# ") or _CONLL_ROW.fullmatch(row[1])]
    unspaced = 5 * sum(bool(_HAN.match(line)) for _, line in rows) > len(rows)
    for is_sentence, group in groupby(rows, lambda row: bool(row[1].strip())):
        if not is_sentence:
            continue
        sentence = list(group)
        text, ranges, tags, previous = "", [], [], ""
        for number, line in sentence:
            if not _CONLL_ROW.fullmatch(" " + line):
                raise DataError(f"{path}, row {number}: no tag: end the row with O, or a tag such as B-name")
            *tokens, tag = line.split()
            token = tokens[0] if tokens else " "
            words = previous.isascii() and token.isascii() and min(len(previous), len(token)) > 1
            text += " " if text and (words or not unspaced) else ""
            ranges.append((len(text), len(text) + len(token)))
            tags.append(tag)
            text, previous = text + token, token
        marks = [Mark(ranges[first][0], ranges[after - 1][1], label) for first, after, label in chunks(tags)]
        yield sentence[0][0], text, [mark for mark in marks if text[mark.start : mark.end].strip()]


def _rasa_examples(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The examples under each intent of a Rasa file, without its synonyms, lookups and patterns."""
    in_intent = True
    for number, line in lines:
        if section := re.match(r"\s*(?:- |## *)(intent|synonym|regex|lookup):|\w+:", line):
            in_intent = section[1] == "intent"
        elif in_intent and (example := re.match(r"\s*[-*] +(.*)", line)):
            yield number, example[1]


def _from_markup(path: Path, lines: Iterable[tuple[int, str]]) -> Rows:
    for number, written in lines:
        line = written.strip().removeprefix("- ")
        if not line or line.startswith(("# ", "## ")) or line == "#":
            continue
        text, marks, done = "", [], 0
        for found in _MARKUP.finditer(line):
            text += line[done : found.start()]
            if found["json"]:
                try:
                    label, role = json.loads(found["json"])["entity"], ""
                except (ValueError, KeyError) as error:
                    raise DataError(f'{path}, row {number}: write the span as [text]{{"entity": "label"}}') from error
            else:
                label, _, role = found["label"].partition(":")[0].partition("/")
            marks.append(Mark(len(text), len(text) + len(found["text"]), label.strip(), role.strip() or WANTED))
            text, done = text + found["text"], found.end()
        text += line[done:]
        if re.search(r"\][(（]", text):
            raise DataError(f"{path}, row {number}: a span's brackets don't pair up: write it as [text](label)")
        yield number, text, marks
