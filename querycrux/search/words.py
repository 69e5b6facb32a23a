"""Queries and titles cut into words, as a search engine would cut them, so that no word is broken."""

import re
import threading
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from querycrux.languages.en import searching as english
from querycrux.languages.en.units import UNITS
from querycrux.text.normalize import normalize

HAN = "\u2e80-\u2fdf\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"(?:[^\W{HAN}]|[\u0300-\u036f])"
WORD = rf"{_LETTER}+(?:(?:(?<=\d)[.,](?=\d)|(?<=[^\W\d])[.'’](?=[^\W\d{HAN}])){_LETTER}+)*"
_PIECE = re.compile(rf"([{HAN}]+)|((?:\d+-)?\d+/\d+|{WORD})|[,(|;:\[，（。；]|(?<=\s)[–—/](?=\s)|-(?=\s)|\.(?= {{2}})")
_NUMBER = re.compile(r"[\d.,/-]+")
# The parts of a text: the product's name, what it is for, and all else.
NAME, FOR, REST = range(3)
_local = threading.local()  # a stemmer must not be shared between threads


class Token(NamedTuple):
    """A word, a number such as 1-1/2, or a run of Chinese characters."""

    text: str  # in lower case
    start: int
    part: int
    is_han: bool = False


def cut(text: str) -> list[Token]:
    tokens: list[Token] = []
    part, is_named, previous = NAME, False, ""
    for piece in _PIECE.finditer(text):
        word = piece[0].lower()
        if is_named:
            if word in english.FOR:
                part = FOR
            elif not piece.lastindex or (word in english.WITH and previous != "compatible"):
                part = REST
            elif word == "in" and not previous[-1].isdigit() and text[piece.start() - 1] == " ":
                part = REST if text[piece.end() : piece.end() + 1] == " " else part  # and not "built-in" or "in-wall"
        if piece.lastindex:
            tokens.append(Token(word, piece.start(), part, piece.lastindex == 1))
            is_named = is_named or (len(word) > 2 and word.isalpha() and word not in english.FILLER)
        previous = word
    return tokens


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """What the forms of a lower-case word share. It depends on no model, so descriptions outlive a retrain."""
    if not hasattr(_local, "stem"):
        _local.stem = Stemmer("porter", 0).stemWord
    bare = normalize(word).lower().removesuffix("'s")
    return _local.stem(bare) if len(bare) > 2 else bare


def is_number(word: str) -> bool:
    return word[0].isdigit() and bool(_NUMBER.fullmatch(word))


def is_han(word: str) -> bool:
    return "\u2e80" <= word[0] <= "\u9fff" or word[0] >= "\U00020000"


def may_be_head(word: str) -> bool:
    """Whether a word could be the head of a name: the one that says what a product is, as "case" in "phone case"."""
    return len(word) > 1 and word.isalpha() and not (word in english.NO_HEAD or word in english.LINKS or word in UNITS)


def pairs_of(run: str) -> list[str]:
    """Chinese has no spaces, so each two neighbouring characters stand in for a word."""
    return [run[at : at + 2] for at in range(len(run) - 1)] or [run]
