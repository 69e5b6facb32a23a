"""The words of a query that are worth searching for, each with what the parse and the catalogue say of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from querycrux.base.roles import BRAND, MODEL, OTHER, PRICE, PRODUCT, REFUSED
from querycrux.languages import wording_of
from querycrux.languages.en import searching as english
from querycrux.languages.en.units import UNITS
from querycrux.languages.zh import searching as chinese
from querycrux.result import SURE, Result, Span
from querycrux.search.vocabulary import Entry, Vocabulary
from querycrux.search.words import Token, cut, is_number, stem

MOST_WORDS, MOST_CHARACTERS = 24, 80  # engines refuse a request of over 1,024 clauses
BELIEVED = 0.6  # the confidence from which a span's role changes how its words are searched
_CLEARLY_WANTED = 0.8  # the central product's confidence from which the other products are asides
_DENIED_BEFORE = re.compile(f"(?:{english.DENIED_BEFORE}|{chinese.DENIED_BEFORE})$", re.IGNORECASE)
_DENIED_AFTER = re.compile(english.DENIED_AFTER, re.IGNORECASE)
_SIZE = re.compile(r"(\d+(?:\.\d+)?)([a-wyz]*)(?:x(?=\d)|x?$)")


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
    is_aside: bool = False  # it names another thing than the wanted one, or tells of such a thing
    is_bound: bool = False  # a number that the measure may be over or under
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
        measures = result.filters.get("measures", ())
        self._bounds = {f"{measure[end]:g}" for measure in measures for end in ("min", "max") if end in measure}
        self._has_filler = self.is_request or bool(self.refused or self._bounds)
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
        if len(text) > 2 * MOST_WORDS:
            self._shorten()

    def _shorten(self) -> None:
        """A long query keeps its product, then what else the parser found, then its first words."""
        central, room, kept = self._result.central, float(MOST_WORDS), set()
        for term in sorted(self.terms, key=lambda term: (not central or term.span is not central, not term.span)):
            if room > 0:
                term.text = term.text[:MOST_CHARACTERS]
                room -= len(term.text) * MOST_WORDS / MOST_CHARACTERS if term.is_han else 1
                kept.add(id(term))
        self.terms = [term for term in self.terms if id(term) in kept]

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

    def _is_aside(self, span: Span | None) -> bool:
        """A device's brand and model are no aside, since the wanted product's title has them."""
        central = self._result.central
        if not (span and central) or span is central or span.label in (BRAND, MODEL):
            return False
        if span.confidence < BELIEVED or central.confidence < _CLEARLY_WANTED:
            return False
        return span.role == OTHER or (span.label == PRODUCT and len(self._result.items) > 1)

    def _is_meant(self, token: Token) -> bool:
        if not self._is_free(token.start) or token.start in self._ignored:
            return False
        if self._bounds and token.text in english.BOUNDS:
            return False
        return not (self._has_filler and token.text in english.FILLER) or self._is_named(token.start)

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

    def _term(self, word: str, token: Token, place: int, span: Span | None = None) -> Term:
        key, span = stem(word), span if token.is_han else self._spans[token.start]
        term = Term(word, key, self._vocabulary.get(key), place, token.part, span, token.is_han, is_number(word))
        term.is_bound, term.is_aside = word in self._bounds, self._is_aside(span)
        return term

    def _runs(self, token: Token, place: int) -> Iterator[Term]:
        """The stretches of a run of Chinese characters that are left once its filler is taken out."""
        text, start, _, _ = token
        kept = [each if self._is_free(at) and at not in self._ignored else " " for at, each in enumerate(text, start)]
        for filler in chinese.FILLER.finditer(text) if self._has_filler else ():
            first, end = filler.span()
            # One character is often half of a word, as in 毛呢 or 有机, and then the titles have that pair.
            pairs = (text[max(first - 1, 0) : end], text[first : end + 1]) if end == first + 1 else ()
            is_half = any(len(pair) == 2 and self._vocabulary.get(stem(pair)).forms for pair in pairs)
            if not is_half and not (self._is_named(start + first) and self._is_named(start + end - 1)):
                kept[first:end] = " " * (end - first)
        spans, central = self._spans[start : start + len(text)], self._result.central
        stretches = groupby(range(len(text)), lambda at: (kept[at] != " ", self._is_aside(spans[at])))
        for places in (list(places) for (is_kept, _), places in stretches if is_kept):
            run, own = text[places[0] : places[-1] + 1], spans[places[0] : places[-1] + 1]
            if run != chinese.LINK:
                yield self._term(
                    run, token, place, central if central and central in own else next(filter(None, own), None)
                )


def alias_of(span: Span) -> str:
    """The lexicon's name for a span, if that isn't just its own words."""
    name = span.value.lower() if isinstance(span.value, str) and span.label != PRICE else ""
    return name if name != span.text.lower() else ""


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
