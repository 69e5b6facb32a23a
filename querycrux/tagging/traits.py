"""Feature columns that follow from spelling alone."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import groupby

Trait = Callable[[str], object]

_NUMERALS = set("零〇一二两三四五六七八九十百千万幺俩仨半几")
_SIGNS = {"So": "☺", "Sk": "☺", "Ps": "(", "Pe": ")"}  # by Unicode category, so that a few examples teach them all


def _kind(character: str) -> str:
    if character.isdigit():
        return "9"
    if character in _NUMERALS:
        return "N"
    if character.isalpha():
        return "x" if character.lower() != character.upper() else "H"
    return _SIGNS.get(unicodedata.category(character), character)


def _without_repeats(text: str) -> str:
    return "".join([character for character, _ in groupby(text)])


def kind(token: str) -> str:
    """Digit, Chinese numeral, other Chinese character, word or sign. Numbers keep their length."""
    if token.isascii() and token.isalpha():  # most new tokens are, and the general way takes ten times as long
        return "x"
    return f"9*{len(token)}" if token.isdigit() else _without_repeats("".join(map(_kind, token)))


def skeleton(token: str) -> str:
    return "".join("9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in token)


def prefix(length: int, token: str) -> str:
    return token[:length].lower() if len(token) > length else ""


def suffix(length: int, token: str) -> str:
    return token[-length:].lower() if len(token) > length else ""


def _matches(pattern: str) -> Trait:
    return lambda text: bool(re.fullmatch(pattern, text))


def _of_token(trait: Trait) -> Trait:
    return lambda piece: trait(piece.lstrip(" "))


# These are given a token with the spaces before it.
TRAITS: dict[str, Trait] = {
    "spaced": lambda piece: piece[0] == " ",
    "kind": _of_token(kind),
    "shape": _of_token(lambda token: _without_repeats(skeleton(token))),
    **{f"prefix:{length}": _of_token(partial(prefix, length)) for length in range(1, 6)},
    **{f"suffix:{length}": _of_token(partial(suffix, length)) for length in range(1, 6)},
}

_CASES: dict[str, Trait] = {
    "all_upper": str.isupper,
    "all_lower": str.islower,
    "first_upper": lambda chunk: chunk[0].isupper(),
    "short_cap": _matches(r"[A-Z]"),
    "long_cap": _matches(r"[A-Z][a-z]+"),
    "mixed_cap": _matches(r".*[a-z][A-Z].*"),
}
# These are given a chunk, which is all that stands between two spaces, such as U.S. or 9:30pm.
CHUNK_TRAITS: dict[str, Trait] = {
    **_CASES,
    "value": str,
    "lower": str.lower,
    "case": lambda chunk: [test(chunk) for test in _CASES.values()],
    "skeleton": skeleton,
    "unicode": lambda chunk: sorted(set(map(unicodedata.category, chunk))),
    "has_upper": lambda chunk: chunk != chunk.lower(),
    "all_letters": str.isalpha,
    "one_letter": _matches(r"[^\W\d_]"),
    "has_number": _matches(r".*\d.*"),
    "all_numbers": str.isdigit,
    "decimal": _matches(r"\d*[.,]\d+"),
    "one_punctuation": _matches(r"\W"),
    "all_punctuation": _matches(r"\W+"),
    "long_punctuation": _matches(r"\W\W+"),
    "has_punctuation": _matches(r".*\W.*"),
    "has_quotation": _matches(r""".*['"].*"""),
    "two_periods": lambda chunk: chunk.count(".") > 1,
    "final_period": lambda chunk: chunk.endswith("."),
    "has_dash": lambda chunk: "-" in chunk,
    "email": _matches(r"[\w.+-]+@[\w-]+\.[\w.]+"),
    "url": _matches(r"(?:https?://|www\.).+"),
    "retweet": _matches(r"(?i)rt"),
    "user": _matches(r"@\w+"),
    "hashtag": _matches(r"#\w+"),
    "date": _matches(r"\d{1,4}[/-]\d\d?(?:[/-]\d{1,4})?"),
    "time": _matches(r"(?i)\d\d?(?::\d\d(?:[ap]m)?|[ap]m)"),
    "abbreviation": _matches(r"(?:[A-Za-z]\.){2,}|[A-Z][a-z]{0,3}\."),
}
