"""How the category classifier reads a text: as stems, each with a weight."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from querycrux.base.examples import Example
from querycrux.base.kernels import Arrays, index_keys, key_of
from querycrux.base.roles import PRICE, PRODUCT
from querycrux.catalog.terms import Term
from querycrux.catalog.voting import SILENT
from querycrux.text.normalize import normalize
from querycrux.text.tokens import split
from querycrux.training.catalog.names import singular
from querycrux.training.catalog.terms import plurals_apart

Phrase = tuple[str, ...]
_PASSED_OVER = ("and", "s", "的", *"-'&/,.()\"")  # as in "men's" and "t-shirt"


class Wording(dict[str, str]):
    """From a token to its stem, or to "" for one that is passed over. It fills itself in as tokens are met."""

    def __init__(self, terms: Sequence[Term], examples: Iterable[Example]) -> None:
        self.update(dict.fromkeys(_PASSED_OVER, ""))
        self.update({plural: plural for plural in plurals_apart(term for term in terms if not term.own)})
        for term in terms:  # ladies are women, and a television is a tv
            if term.label in (PRODUCT, "audience") and term.text != term.value and term.text.isalpha():
                alias, value = self.tokens(term.text), self.phrase(term.value)
                if len(alias) == len(value) == 1:
                    self.setdefault(alias[0], value[0])
        self.said: Counter[str] = Counter()  # in spans of labelled rows
        self.chatter: Counter[str] = Counter()  # outside them, as "looking" and "please" are
        for example in examples:
            for text, mark in example.pieces():
                (self.said if mark and mark.label != PRICE else self.chatter).update(self.phrase(text))

    def __missing__(self, token: str) -> str:
        stem = singular(token) if token.isascii() and token.isalpha() and len(token) > 2 else token
        self[token] = stem = self.get(stem, stem) or token if any(map(str.isalnum, token)) else ""
        return stem

    @staticmethod
    def tokens(text: str) -> list[str]:
        return split(normalize(text).lower())

    def phrase(self, text: str) -> Phrase:
        return tuple(filter(None, map(self.__getitem__, self.tokens(text))))

    def arrays(self, stems: set[str]) -> Arrays:
        """For each token with one of these stems, in either number: the stem's key, and its weight in hundredths."""
        for stem in stems:
            if stem.isascii() and stem.isalpha():
                self.phrase(f"{stem} {stem}s {stem[:-1]}ies" if stem[-1] == "y" else f"{stem} {stem}s {stem}es")
        kept = sorted(
            (token, stem) for token, stem in self.items() if not stem or stem in stems or self.chatter[stem] > 2
        )
        words = [(key_of(stem) if stem else SILENT, round(100 * self._weight(stem))) for _, stem in kept]
        keys = np.array([key_of(token) for token, _ in kept], np.int64)
        return {"word_index": index_keys(keys), "words": np.array(words, np.int64)}

    def _weight(self, stem: str) -> float:
        return (self.said[stem] + 5) / (self.said[stem] + self.chatter[stem] + 5)
