"""New rows from old phrasings: the shop's own terms swapped in, and the noise of speech added."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle

from querycrux.base.examples import LOG, STARTER, Domain, Example, Mark, Piece
from querycrux.base.roles import ALSO, BRAND, MODEL, OTHER, PRODUCT, REFUSED
from querycrux.catalog.terms import Term
from querycrux.text.normalize import normalize
from querycrux.text.tokens import split
from querycrux.training.params import Swaps

SURE = 0.8  # the least score of a term mined from the logs
ALIKE = 0.9
USUAL_TOKENS = 14
BARE_TERMS, DECORATED = 3000, 0.15
# What people put around a query. Few labelled rows hold these, and an unseen sign would pass for part of a name.
_DECORATIONS = [
    "🔥 ",
    "✨ ",
    "👉 ",
    "★ ",
    " ❤",
    " 😊",
    " 🙏",
    " 👍",
    "【 】",
    "《 》",
    "「 」",
    "[ ]",
    "( )",
    '" "',
    "# #",
    " ~",
]
_FILLERS = {
    "zh": ["嗯", "那个", "呃", "就是", "啊", "哎", "对了", "然后"],
    "en": ["um ", "uh ", "like ", "oh ", "so ", "well ", "you know "],
}
_COMMA = re.compile(r",(?!\d) ?")
_ASIDE = re.compile(r"(?<=,) ?([^,。!?]{4,40}, ?)")
_FUSING = re.compile(r"[A-Za-z]{2}|\d\d")
_PUNCTUATION = re.compile(r"[,。!?、;]|\.(?!\d)")


class Swapper:
    def __init__(self, rows: Sequence[Example], terms: Sequence[Term], language: str, seed: int) -> None:
        self.language, self.chance = language, random.Random(seed)
        names: defaultdict[str, defaultdict[object, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for row in rows:
            for start, end, label, _, score in row.marks:
                if score >= SURE:
                    names[label][LOG if row.source == LOG else "labelled"][row.text[start:end]] = None
        for term in terms:
            names[term.label][term.own][normalize(term.text).strip()] = None
        # Each origin is drawn from in turn, so that even a long lexicon is seen whole before any term repeats.
        self.pools = {
            label: (
                [cycle(self.chance.sample(list(pool), len(pool))) for pool in origins.values()],
                [min(len(pool), 300) ** 0.5 * (2 if origin == "labelled" else 1) for origin, pool in origins.items()],
            )
            for label, origins in names.items()
        }
        # Only the product tells its own model number from a device's, so those rows swap among their own kind.
        self.with_models: defaultdict[tuple[str | None, str, str], list[str]] = defaultdict(list)
        for row in rows:
            for start, end, label, role, score in row.marks if (model_role := _model_role(row)) else ():
                if label in (PRODUCT, BRAND, MODEL) and score >= SURE:
                    self.with_models[model_role, label, role].append(row.text[start:end])
        self.phrases = list(filter(None, map(_noun_phrase, rows)))
        self.asides = list(dict.fromkeys(aside for row in rows for aside in _asides(row)))

    def variants(self, rows: Sequence[Example], params: Swaps) -> Iterator[Example]:
        for row in (row for row in rows if row.marks):
            pieces = row.pieces()
            for _ in range(int(params.times * _emphasis(row) + self.chance.random())):
                spoken = self._spoken(self._swapped(pieces, _model_role(row), params), params)
                text, marks = _joined(_decorated(spoken, params.noise / 3, self.chance))
                yield replace(row, text=text, marks=marks, swapped=True)

    def _swapped(self, pieces: list[Piece], model_role: str | None, params: Swaps) -> Iterator[Piece]:
        # An unrelated term hides what the products have to do with each other, so some rows keep most of theirs.
        rate = self.chance.uniform(max(0, 2 * params.rate - 1), min(1, 2 * params.rate))
        swaps: dict[str, str] = {}
        is_short = len(split("".join(text for text, _ in pieces))) <= USUAL_TOKENS
        for text, mark in pieces:
            if mark and text not in swaps:
                swaps[text] = text
                alike = self.with_models.get((model_role, mark.label, mark.role))
                if mark.is_central and not model_role and self.chance.random() < params.modifiers * is_short:
                    yield from self._noun_before()
                if alike and self.chance.random() < ALIKE:
                    swaps[text] = self.chance.choice(alike) if self.chance.random() < rate else text
                elif mark.is_central and self.phrases and self.chance.random() < params.modifiers:
                    *modifiers, (swaps[text], _) = self.chance.choice(self.phrases)
                    yield from modifiers
                elif mark.label in self.pools and self.chance.random() < rate:
                    swaps[text] = next(self.chance.choices(*self.pools[mark.label])[0])
            yield swaps[text] if mark else text, mark

    def _noun_before(self) -> list[Piece]:
        """In both languages the last of two nouns is the thing, whether or not the first is for sale too."""
        noun = next(self.chance.choices(*self.pools[PRODUCT])[0])
        return [(noun, Mark(0, 0, PRODUCT, OTHER))]

    def _spoken(self, pieces: Iterator[Piece], params: Swaps) -> Iterator[Piece]:
        def pause(comma: re.Match[str]) -> str:
            aside = self.chance.choice(self.asides) if self.asides and self.chance.random() < params.asides else ""
            filler = self.chance.choice(_FILLERS[self.language]) if self.chance.random() < params.noise / 2 else ""
            return comma[0] + aside + filler

        unpunctuated = self.chance.random() < params.noise
        for text, mark in pieces:
            spoken = text if mark else _COMMA.sub(pause, text)
            yield _PUNCTUATION.sub("", spoken) if unpunctuated and not mark else spoken, mark


def _emphasis(row: Example) -> float:
    """How often to rewrite a row. Each token costs the same to learn from, and a short or a rare row teaches more."""
    is_rare = any(m.role == ALSO or m.label == MODEL or (m.role == REFUSED and m.label != PRODUCT) for m in row.marks)
    return min(1.25, (USUAL_TOKENS / max(1, len(split(row.text)))) ** 0.85) * (2 if is_rare else 1)


def _model_role(row: Example) -> str | None:
    return next((mark.role for mark in row.marks if mark.label == MODEL), None)


def _decorated(pieces: Iterable[Piece], share: float, chance: random.Random) -> Iterator[Piece]:
    before, after = chance.choice(_DECORATIONS).split(" ") if chance.random() < share else ("", "")
    return chain([(before, None)], pieces, [(after, None)])


def _joined(pieces: Iterator[Piece]) -> tuple[str, tuple[Mark, ...]]:
    text, marks = "", []
    for piece, mark in pieces:
        if _FUSING.fullmatch(text[-1:] + piece[:1]):
            text += " "
        if mark:
            marks.append(Mark(len(text), len(text) + len(piece), *mark[2:]))
        text += piece
    return text, tuple(marks)


def _noun_phrase(row: Example) -> list[Piece]:
    """A short search up to its wanted product: real modifiers, which show where a product's name starts."""
    if row.source == STARTER or len(row.centrals) != 1 or row.centrals[0].score < SURE or len(split(row.text)) > 14:
        return []
    return row.pieces()[: 2 * row.marks.index(row.centrals[0]) + 2]


def _asides(row: Example) -> Iterator[str]:
    """The inner clauses that hold no span. They can follow any comma without changing what is wanted."""
    for text, mark in row.pieces():
        yield from () if mark or not row.centrals else _ASIDE.findall(text)


def bare_terms(terms: Sequence[Term], domain: Domain, seed: int) -> list[Example]:
    """A term is a query too. The shop's own come first, and a term with several labels is left out."""
    labels = defaultdict(set)
    for term in terms:
        labels[term.text.lower()].add(term.label)
    plain = [term for term in terms if term.label in domain.labels and len(labels[term.text.lower()]) == 1]
    chance, rows = random.Random(seed), []
    for term in sorted(chance.sample(plain, len(plain)), key=lambda term: not term.own)[:BARE_TERMS]:
        pieces = [(normalize(term.text).strip(), Mark(0, 0, term.label))]
        rows.append(Example(*_joined(_decorated(pieces, DECORATED, chance)), LOG, swapped=True))
    return rows
