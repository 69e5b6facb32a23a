"""Feature columns that follow from a token's spelling alone."""

import re
from collections.abc import Callable
from functools import partial

Trait = Callable[[str], object]

_NUMERALS = set("零〇一二两三四五六七八九十百千万幺俩仨半几")


def _kind(character: str) -> str:
    if character.isdigit():
        return "9"
    if character in _NUMERALS:
        return "N"
    if character.isalpha():
        return "x" if character.lower() != character.upper() else "H"
    return character


def kind(token: str) -> str:
    """Digit, Chinese numeral, other Chinese character, word or symbol. Numbers keep their length."""
    return f"9*{len(token)}" if token.isdigit() else re.sub(r"(.)\1+", r"\1", "".join(map(_kind, token)))


def prefix(length: int, token: str) -> str:
    return token[:length].lower() if len(token) > length else ""


def suffix(length: int, token: str) -> str:
    return token[-length:].lower() if len(token) > length else ""


_OF_TOKEN: dict[str, Trait] = {
    "kind": kind,
    **{f"prefix:{length}": partial(prefix, length) for length in range(1, 6)},
    **{f"suffix:{length}": partial(suffix, length) for length in range(1, 6)},
}


def _of_piece(trait: Trait) -> Trait:
    return lambda piece: trait(piece.lstrip(" "))


TRAITS: dict[str, Trait] = {
    "spaced": lambda piece: piece[0] == " ",
    **{name: _of_piece(trait) for name, trait in _OF_TOKEN.items()},
}
