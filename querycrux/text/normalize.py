"""One spelling for each character, with a way back to the offsets as given."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from opencc import OpenCC

from querycrux.base.errors import QueryError

MAX_QUERY_LENGTH = 1000
_LONGEST_SPELLING = 18  # of one character, ﷺ
_LOOKALIKES = str.maketrans("’‘“”–—⁄", "''\"\"--/")
_INVISIBLE = dict.fromkeys([*range(0x300, 0x370), *range(0xFE00, 0xFE10)])  # accents and emoji variants
_SURROGATES = dict.fromkeys([0, *range(0xD800, 0xE000)], " ")  # OpenCC cannot take these
_MARKS = "™®©℠"
_PAUSES = " ?!.,;:。、~"
_PAIRS = {'"': '"', "'": "'", **dict(zip("([{<「『【《", ")]}>」』】》", strict=True))}


class _Spellings(dict[int, str]):
    """A `str.translate` table that fills itself in as characters are met."""

    def __init__(self) -> None:
        self.simplify = OpenCC("t2s").convert
        self.resized: set[str] = set()
        self.in_both_scripts: set[str] = set()  # these are simplified by their word: 饼乾 is 饼干, but 乾隆 stays

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        bare = unicodedata.normalize("NFKD", character)
        if category == "Cf" or character in _MARKS:
            spelling = ""
        elif category in ("Cc", "Cs") or character.isspace():
            spelling = " "
        else:
            # Outside the Latin alphabet, a mark makes another letter: й is not и.
            bare = bare if bare[0].isalpha() and not bare[0].isascii() else bare.translate(_INVISIBLE)
            spelling = " " * ("⁄" in bare) + unicodedata.normalize("NFC", bare).translate(_LOOKALIKES)  # 2½ is 2 1/2
            if (simple := self.simplify(spelling)) != spelling and spelling.encode("gb2312", "ignore"):
                self.in_both_scripts.update(character, spelling)
            else:
                spelling = simple
        if len(spelling) != 1:
            self.resized.add(character)
        self[code] = spelling
        return spelling


_SPELLINGS = _Spellings()


def normalize(text: str) -> str:
    """Half-width, simplified and unaccented. Case stays, since it is evidence in some domains."""
    if text.isascii() and text.isprintable():
        return text
    spelled = text.translate(_SPELLINGS)
    if _SPELLINGS.in_both_scripts and not _SPELLINGS.in_both_scripts.isdisjoint(text):
        simple = _SPELLINGS.simplify(text.translate(_SURROGATES)).translate(_SPELLINGS)
        return simple if len(simple) == len(spelled) else spelled
    return spelled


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
    normalized, resized = list(map(normalize, texts)), _SPELLINGS.resized
    if not resized:
        return normalized, {}
    return normalized, {at: _alignment(text) for at, text in enumerate(texts) if not resized.isdisjoint(text)}


def _alignment(text: str) -> Alignment:
    starts = [offset for offset, character in enumerate(text) for _ in _SPELLINGS[ord(character)]]
    # A character that was dropped, such as an accent, belongs to the one before it.
    return Alignment(starts, [max(start + 1, following) for start, following in pairwise([*starts, len(text)])])


def trimmed(normalized: str) -> tuple[int, int]:
    """Where the text starts and ends, less the pauses around it and any quotation marks or brackets that enclose it."""
    start, end = 0, len(normalized)
    while True:
        end = start + len(normalized[start:end].rstrip(_PAUSES))
        start = end - len(normalized[start:end].lstrip(_PAUSES))
        if start and re.match(r"[.]\d", normalized[start - 1 : end]) and normalized[start - 2 : start] != "..":
            return start - 1, end  # .5 inch
        closing = _PAIRS.get(normalized[start : start + 1]) if start < end else None
        if not closing or normalized.find(closing, start + 1) != end - 1:
            return start, end
        start, end = start + 1, end - 1


def check_query(text: object) -> None:
    if not isinstance(text, str):
        raise QueryError(f"a query must be text, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"the query has {len(text):,} characters and the limit is {MAX_QUERY_LENGTH:,}: shorten it")
    if len(text) > MAX_QUERY_LENGTH // _LONGEST_SPELLING and (length := len(normalize(text))) > MAX_QUERY_LENGTH:
        raise QueryError(
            f"the query has {length:,} characters once its ligatures are spelled out, "
            f"and the limit is {MAX_QUERY_LENGTH:,}: shorten it"
        )
