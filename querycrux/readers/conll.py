"""CoNLL files: a token and its tag on each line, and a blank line after each row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from querycrux.base.examples import Mark
from querycrux.readers.files import Source
from querycrux.readers.markup import MARKUP, Lines, Rows

UNTYPED = "entity"
_TAG = re.compile(r"O|[BIESLUM](?:[-_].+)?")
_PHRASE_TAG = re.compile(r"[BIES]-(?:NP|VP|PP)")  # CoNLL-2003 has a column of phrases before that of the names
_HAN = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_HEADER = re.compile(r"(?i)(?:\w+\s+)?(?:token|word|char)s?\s.*(?:tag|label|ner)s?\s*")


class Columns(NamedTuple):
    by_tabs: bool
    width: int
    token: int
    tag: int

    def cut(self, line: str) -> tuple[str, str]:
        """A line's token and tag. With spaces between the columns, any cells too many belong to the token."""
        cells = _cells(line, self.by_tabs)
        after = self.token + len(cells) - self.width + 1
        if len(cells) < self.width - 1:
            return "", ""
        return " ".join(cells[self.token : after]) or " ", cells[
            self.tag - self.width if self.tag > self.token else self.tag
        ]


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


def conll_columns(lines: Lines) -> Columns | None:
    """Where the tokens and tags are, or None if this is not CoNLL."""
    filled = [line for _, line in lines if line.strip() and not _is_comment(line)]
    if not filled or any(map(MARKUP.search, filled)):
        return None
    by_tabs = 2 * sum("\t" in line.strip() for line in filled) > len(filled)
    rows = [_cells(line, by_tabs) for line in filled]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    width = min((size for size, times in widths.items() if 3 * times >= widths.total()), default=min(widths, default=0))

    def cells_at(at: int) -> list[str]:
        return [cells[at - width if at else 0] for cells in rows if len(cells) >= width]

    def rank(at: int) -> tuple[bool, bool, bool, int]:
        tags = set(filter(_TAG.fullmatch, cells_at(at)))
        is_typed, is_phrases = any(len(tag) > 2 for tag in tags), any(map(_PHRASE_TAG.fullmatch, tags))
        # A lone S, M or L is more likely a size.
        return is_typed or "O" in tags or {"B", "I"} <= tags, not is_phrases, is_typed, -at

    tagged = [at for at in range(width) if 2 * sum(bool(_TAG.fullmatch(cell)) for cell in cells_at(at)) > len(rows)]
    if not tagged or not rank(tag := max(tagged, key=rank))[0]:
        return None
    is_indexed = width > 2 and all(map(str.isdigit, cells_at(0)[1:]))
    return Columns(by_tabs, width, next(at for at in range(is_indexed, width) if at != tag), tag)


def from_conll(source: Source, lines: Lines, columns: Columns) -> Rows:
    rows = [(number, line) for number, line in lines if not _is_comment(line)]
    rows = rows[1:] if _HEADER.fullmatch(rows[0][1]) else rows
    unspaced = 5 * sum(bool(_HAN.match(columns.cut(line)[0])) for _, line in rows if line.strip()) > len(rows)
    for is_sentence, group in groupby(rows, lambda row: bool(row[1].strip())):
        if not is_sentence:
            continue
        sentence = list(group)
        text, ranges, tags, previous = "", [], [], ""
        for number, line in sentence:
            token, tag = columns.cut(line)
            if not _TAG.fullmatch(tag):
                raise source.error(number, "no tag: give the token O, or a tag such as B-name")
            words = previous.isascii() and token.isascii() and min(len(previous), len(token)) > 1
            text += " " if text and (words or not unspaced) else ""
            ranges.append((len(text), len(text) + len(token)))
            tags.append(tag)
            text, previous = text + token, token
        marks = [Mark(ranges[first][0], ranges[after - 1][1], label) for first, after, label in chunks(tags)]
        yield sentence[0][0], text, [mark for mark in marks if text[mark.start : mark.end].strip()]


def _cells(line: str, by_tabs: bool) -> list[str]:
    return [cell.strip() for cell in line.rstrip().split("\t")] if by_tabs and "\t" in line else line.split()


def _is_comment(line: str) -> bool:
    """A token may be # too, and then its line has a tag."""
    is_remark = line.startswith("#") and not any(map(_TAG.fullmatch, line.split()[-1:])) and not MARKUP.search(line)
    return is_remark or "-DOCSTART-" in line
