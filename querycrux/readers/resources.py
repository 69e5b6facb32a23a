"""Word lists that only give features: synonyms, Brown clusters, and text tagged with parts of speech."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.base.examples import Example, Mark
from querycrux.readers.files import UTF_8, Tally, read_lines

_CILIN_CODE = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])\s")


def read_synonyms(path: Path, tally: Tally, encoding: str = UTF_8) -> Iterator[list[str]]:
    """Tongyici Cilin's `=` lines, or plain lines of synonyms parted by commas, tabs or else spaces."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        code = _CILIN_CODE.match(line)
        words = re.split(
            r"[,，\t]|=>" if not code and re.search(r"[,，\t]|=>", line) else r"\s", line[code.end() if code else 0 :]
        )
        words = [word.strip() for word in words if word.strip()]
        if len(words) > 1 and (code[1] == "=" if code else not line.startswith("#")):
            tally.read += 1
            yield words
        else:
            tally.skip("no synonyms", number)


def read_clusters(path: Path, tally: Tally, encoding: str = UTF_8) -> Iterator[tuple[str, str]]:
    """Each word with its path in the tree."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if found := re.match(r"([01]+)\t([^\t\n]+)", line):
            tally.read += 1
            yield found[2], found[1]
        elif line.strip():
            raise DataError(f"{path}, row {number}: not a Brown cluster: write a path of 0s and 1s, a tab and the word")


def read_parts_of_speech(path: Path, tally: Tally, encoding: str = UTF_8) -> Iterator[Example]:
    for is_sentence, rows in groupby(enumerate(read_lines(path, encoding), 1), lambda row: bool(row[1].strip())):
        if is_sentence:
            text, marks = "", []
            for number, line in rows:
                if len(cells := line.split()) < 2:
                    raise DataError(f"{path}, row {number}: no tag: write a word and its tag on each row")
                marks.append(Mark(len(text), len(text) + len(cells[0]), cells[-1]))
                text += cells[0] + " "
            tally.read += 1
            yield Example(text.rstrip(), tuple(marks))
