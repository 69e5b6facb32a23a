"""Reading the files that `init` is given, to say what they hold before anything is made."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.base.roles import PRODUCT
from querycrux.readers import logs, platforms
from querycrux.readers.catalog import read_catalog
from querycrux.readers.decoding import checked
from querycrux.readers.files import Tally
from querycrux.readers.headers import plain
from querycrux.readers.labelled import read_labelled, require_spans
from querycrux.readers.lexicons import read_lexicon

_HAN = re.compile("[\u4e00-\u9fff]")
_LETTER = re.compile("[a-zA-Z]")
_CHINESE_SHARE = 0.15  # a Chinese shop has many rows in Latin letters, and an English one few in Chinese


def survey(files: Mapping[str, Sequence[Path]], columns: Mapping[str, str], encoding: str) -> str:
    """Prints what each file holds, and gives the language of them all: zh, unless they plainly are English."""
    _check_settings(columns, encoding)
    shares, headers = [], set()
    for kind, paths in files.items():
        chinese = worded = read = 0
        for path in paths:
            tally, found = Tally(), Counter[str]()
            for text in _texts(kind, path, columns, encoding, paths, tally, found):
                is_chinese = bool(_HAN.search(text))
                chinese, worded = chinese + is_chinese, worded + (is_chinese or bool(_LETTER.search(text)))
            if not tally.read and kind not in ("labelled", "test"):
                raise DataError(f"{path} has no usable row: {tally}")
            print(f"{path} ({kind}): {tally}")
            if found:
                print("  found: " + ", ".join(f"{count:,} {label}" for label, count in found.items()))
            read += tally.read
            headers |= {plain(header) for header, use in tally.columns.items() if use}
        if paths and not read:
            raise DataError(f"{', '.join(map(str, paths))}: no labelled row: give the file that holds the examples")
        shares += [chinese / worded] if worded else []
    for field, header in columns.items():
        if plain(header) not in headers and (files.get("logs") or files.get("catalog")):
            print(f"No file has the column {header!r}, which was named for {field}.")
    return "en" if shares and sum(shares) < _CHINESE_SHARE * len(shares) else "zh"


def _check_settings(columns: Mapping[str, str], encoding: str) -> None:
    fields = [*logs.HEADERS, *platforms.HEADERS]
    if unknown := [field for field in columns if field not in fields]:
        raise DataError(f"--column names {unknown[0]!r}, which is no field: use one of {', '.join(fields)}")
    checked(encoding)


def _texts(
    kind: str,
    path: Path,
    columns: Mapping[str, str],
    encoding: str,
    others: Sequence[Path],
    tally: Tally,
    found: Counter[str],
) -> Iterator[str]:
    """The text of each row. `found` gains the spans, terms or distinct values of each label."""
    if kind in ("labelled", "test"):
        examples = read_labelled(path, tally, encoding)
        require_spans(path, examples, tally)
        found.update(mark.label for example in examples for mark in example.marks)
        yield from (example.text for example in examples)
    elif kind == "lexicon":
        for term in read_lexicon(path, tally, encoding):
            found[term.label] += 1
            yield term.text
    elif kind == "catalog":
        values: dict[tuple[str, str], None] = {}
        for product in read_catalog(path, columns, tally, encoding):
            values |= dict.fromkeys([*((PRODUCT, name) for name in product.categories), *product.attributes])
            yield product.title
        found.update(label for label, _ in values)
    else:
        yield from (search.query for search in logs.read_log(path, columns, tally, encoding, others))
