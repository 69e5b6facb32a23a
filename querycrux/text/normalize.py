"""One spelling for each character, with a way back to the offsets as given."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from opencc import OpenCC

from querycrux.base.errors import QueryError

MAX_QUERY_LENGTH = 1000
_LOOKALIKES = str.maketrans("’‘“”–—", "''\"\"--")
_INVISIBLE = dict.fromkeys([*range(0x300, 0x370), *range(0xFE00, 0xFE10)])  # accents and emoji variants


class _Spellings(dict[int, str]):
    """A `str.translate` table that fills itself in as characters are met."""

    def __init__(self) -> None:
        self.simplify = OpenCC("t2s").convert
        self.resized: set[str] = set()

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf":
            spelling = ""
        elif category in ("Cc", "Cs") or character.isspace():
            spelling = " "
        else:
            bare = unicodedata.normalize("NFKD", character).translate(_INVISIBLE)
            spelling = self.simplify(unicodedata.normalize("NFC", bare).translate(_LOOKALIKES))
        if len(spelling) != 1:
            self.resized.add(character)
        self[code] = spelling
        return spelling


_SPELLINGS = _Spellings()


def normalize(text: str) -> str:
    """Half-width, simplified and unaccented. Case stays, since it is evidence in some domains."""
    return text.translate(_SPELLINGS)


def match_key(text: str) -> str:
    """What two texts share when they are the same query or term."""
    return squeeze(normalize(text))


def squeeze(normalized: str) -> str:
    return "".join(normalized.lower().split())


class Alignment(NamedTuple):
    """For each character of a rewritten text, the stretch of the original that it came from."""

    starts: Sequence[int]
    ends: Sequence[int]

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def normalize_aligned(texts: Sequence[str]) -> tuple[list[str], dict[int, Alignment]]:
    """The normalised texts, and by position the alignment of each one whose offsets have moved."""
    normalized, resized = [text.translate(_SPELLINGS) for text in texts], _SPELLINGS.resized
    return normalized, {at: _alignment(text) for at, text in enumerate(texts) if not resized.isdisjoint(text)}


def _alignment(text: str) -> Alignment:
    starts = [offset for offset, character in enumerate(text) for _ in _SPELLINGS[ord(character)]]
    # A character that was dropped, such as an accent, belongs to the one before it.
    return Alignment(starts, [max(start + 1, following) for start, following in pairwise([*starts, len(text)])])


def check_query(text: object) -> None:
    if not isinstance(text, str):
        raise QueryError(f"a query must be text, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"the query has {len(text):,} characters and the limit is {MAX_QUERY_LENGTH:,}: shorten it")
