"""The words of a query that are worth searching for, each with what the parse and the catalogue say of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from querycrux.base.roles import BRAND, PRICE, PRODUCT, REFUSED
from querycrux.languages import wording_of
from querycrux.languages.en import searching as english
from querycrux.languages.en.units import UNITS
from querycrux.languages.zh import searching as chinese
from querycrux.result import SURE, Result, Span
from querycrux.search.vocabulary import Entry, Vocabulary
from querycrux.search.words import HAN, Token, cut, is_number, stem

BELIEVED = 0.6  # the confidence from which a refused span's words are left out
_DENIED_BEFORE = re.compile(f"(?:{english.DENIED_BEFORE}|{chinese.DENIED_BEFORE})$", re.IGNORECASE)
_DENIED_AFTER = re.compile(english.DENIED_AFTER, re.IGNORECASE)
_SIZE = re.compile(r"(\d+(?:\.\d+)?)([a-wyz]*)(?:x(?=\d)|x?$)")
_HAN_RUN = re.compile(f"[{HAN}]+")


@dataclass(slots=True)
class Term:
    text: str
    stem: str
    entry: Entry
    place: int  # among all the query's tokens
    part: int
    span: Span | None
    is_han: bool = False
    is_number: bool = False
    unit: str = ""  # the one that follows a number, as written
    typed: str = ""  # the whole token that a number was taken from: 8x10, 16gb


class Reading:
    """A result's text without its filler, its budget, its sort order and what it refuses."""

    def __init__(self, result: Result, vocabulary: Vocabulary) -> None:
        self._result, self._vocabulary = result, vocabulary
        text = result.corrected or result.text
        self.tokens = cut(text)
        lowered = text.lower()
        self.is_request = bool(english.REQUEST.search(lowered) or (not text.isascii() and chinese.REQUEST.search(text)))
        self.refused = [span for span in result.spans if _is_refused(span, result.text)]
        self._spans: list[Span | None] = [None] * (len(result.text) + 1)
        for span in result.spans:
            self._spans[span.start : span.end] = [span] * (span.end - span.start)
        self.mistyped: list[str] = []
        if result.corrected:
            self._spans = self._realigned(text)
        self._ignored = _ordering(lowered) if result.sort else range(0)
        self.terms: list[Term] = []
        for place, token in enumerate(self.tokens):
            if token.is_han:
                self.terms += self._runs(token, place)
            elif self._is_meant(token):
                self._add(token, place)

    def _realigned(self, corrected: str) -> list[Span | None]:
        """The span of each character of the mended text. A mended token stands where the next unmatched one did."""
        typed, spans, at = cut(self._result.text), self._spans[-1:] * (len(corrected) + 1), 0
        for place, token in enumerate(self.tokens if typed else ()):
            same = next((k for k in range(at, min(at + 3, len(typed))) if typed[k].text == token.text), None)
            source = typed[min(at, len(typed) - 1) if same is None else same]
            for offset in range(len(token.text)):
                inside = min(source.start + min(offset, len(source.text) - 1), len(self._spans) - 1)
                spans[min(token.start + offset, len(corrected))] = self._spans[inside]
            at = at + (len(typed) - at >= len(self.tokens) - place) if same is None else same + 1
        kept = {token.text for token in self.tokens}
        self.mistyped = [
            token.text for token in typed if token.text not in kept and not token.is_han and self._is_free(token.start)
        ]
        return spans

    def _is_free(self, offset: int) -> bool:
        """Whether the character is outside the spans that a filter answers."""
        span = self._spans[offset]
        return not span or not ((span.label == PRICE and span.confidence >= SURE) or span in self.refused)

    def _is_named(self, offset: int) -> bool:
        span = self._spans[offset]
        return bool(span and (span.label == PRODUCT or (span.label == BRAND and span.known)))

    def _is_meant(self, token: Token) -> bool:
        if not self._is_free(token.start) or token.start in self._ignored:
            return False
        return not (self.is_request and token.text in english.FILLER) or self._is_named(token.start)

    def _add(self, token: Token, place: int) -> None:
        word, last = token.text, self.terms[-1] if self.terms else None
        if last and last.is_number and place - last.place <= 2 and (word == "x" or word in UNITS):
            if word != "x" and place == last.place + 1:
                last.unit = last.unit or word
        elif word[0].isdigit() and not is_number(word) and (sizes := _sizes(word)):
            for number, unit in sizes:
                self.terms.append(self._term(number, token, place))
                self.terms[-1].unit, self.terms[-1].typed = unit, word
        elif word not in english.LINKS:
            self.terms.append(self._term(word, token, place))

    def _term(self, word: str, token: Token, place: int, offset: int = 0) -> Term:
        key, span = stem(word), self._spans[token.start + offset]
        return Term(word, key, self._vocabulary.get(key), place, token.part, span, token.is_han, is_number(word))

    def _runs(self, token: Token, place: int) -> Iterator[Term]:
        """The stretches of a run of Chinese characters that are left once its filler is taken out."""
        start = token.start
        kept = [
            character if self._is_free(at) and at not in self._ignored else " "
            for at, character in enumerate(token.text, start)
        ]
        for filler in chinese.FILLER.finditer(token.text) if self.is_request else ():
            if not (self._is_named(start + filler.start()) and self._is_named(start + filler.end() - 1)):
                kept[filler.start() : filler.end()] = " " * len(filler[0])
        runs = _HAN_RUN.finditer("".join(kept))
        return (self._term(run[0], token, place, run.start()) for run in runs if run[0] != chinese.LINK)


def _is_refused(span: Span, text: str) -> bool:
    """Titles say "sugar free" too, so words in that form are searched for like any others."""
    if span.role != REFUSED or span.confidence < BELIEVED:
        return False
    return not (_DENIED_BEFORE.search(text, 0, span.start) or _DENIED_AFTER.match(text, span.end))


def _sizes(word: str) -> list[tuple[str, str]]:
    """The numbers and units of 16gb or 8ftx10ft. Empty for a code such as 5s or 7200rpmz."""
    found = list(_SIZE.finditer(word))
    is_whole = sum(len(size[0]) for size in found) == len(word) and not word.endswith("x")
    return [(size[1], size[2]) for size in found] if is_whole and all(s[2] in UNITS or not s[2] for s in found) else []


def _ordering(text: str) -> range:
    """Where the text asks for a sort order."""
    found = wording_of("en").sort.search(text) or wording_of("zh").sort.search(text)
    return range(*found.span()) if found else range(0)
