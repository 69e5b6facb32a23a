"""One spelling for each character, with a way back to the offsets as given."""

import unicodedata
from collections.abc import Sequence

from opencc import OpenCC

from querycrux.errors import QueryError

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


def identity(text: str) -> str:
    """What two texts share when they are the same query or term."""
    return squeeze(normalize(text))


def squeeze(normalized: str) -> str:
    return "".join(normalized.lower().split())


def origins(text: str) -> Sequence[int] | None:
    """The offset in `text` of each character of `normalize(text)` and of its end, or None if they all agree.

    Call it after `normalize`, which is what discovers the characters that change length.
    """
    if _SPELLINGS.resized.isdisjoint(text):
        return None
    return [*(offset for offset, character in enumerate(text) for _ in _SPELLINGS[ord(character)]), len(text)]


def original_range(offsets: Sequence[int], start: int, end: int) -> tuple[int, int]:
    return offsets[start], max(offsets[end - 1] + 1, offsets[end])


def check_query(text: object) -> None:
    if not isinstance(text, str):
        raise QueryError(f"a query must be text, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"the query has {len(text):,} characters and the limit is {MAX_QUERY_LENGTH:,}: shorten it")
