"""The lexicon: terms with their labels and canonical values."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.errors import DataError
from querycrux.base.kernels import Ints, read_arrays
from querycrux.catalog.matching import Phrases, best_cover, place_in
from querycrux.text.normalize import normalize, squeeze
from querycrux.text.tokens import END, KEY, START, Tokens, tokenize

MAX_LABELS = 56  # a term's labels are the bits of one integer
LABEL_COLUMNS = ("begins", "ends", "inside", "before", "after")


class Term(NamedTuple):
    text: str
    label: str
    value: str
    id: str | None = None  # the shop's own, such as a category id
    own: bool = False  # listed by the shop, and not only by a starter
    spellings: Sequence[str] = ()  # the catalogue's cells that hold the value; one of its terms is enough to say so


Meaning = tuple[str, str | None, bool]  # a term's value, id and own


class Lexicon:
    def __init__(
        self,
        terms: dict[str, dict[str, int]],
        meanings: list[Meaning],
        prefixes: Ints,
        entries: Ints,
        masks: Ints,
        gains: Ints,
        words: Ints,
        spellings: dict[str, dict[str, Sequence[str]]],
    ) -> None:
        self.spellings = spellings  # by label, then by value
        self.words = words  # the key of each token, above the labels of the terms that it opens, and that it continues
        self.terms = terms  # by label, then by the term's identity: its position in `meanings`
        self.meanings = meanings  # most terms are their own value, written as "", and so share one
        self.labels = list(terms)
        self.phrases, self.masks, self.gains = Phrases(prefixes, entries), masks, gains
        self.column_names = ["term", *(f"{column}:{label}" for label in self.labels for column in LABEL_COLUMNS)]

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "Lexicon":
        """Where terms disagree, the first one stands."""
        terms = list(terms)
        texts = [normalize(term.text) for term in terms]
        listed: dict[str, dict[str, int]] = {}
        meanings: dict[Meaning, int] = {}
        spellings: dict[str, dict[str, Sequence[str]]] = {}
        for term, name in zip(terms, map(squeeze, texts), strict=True):
            meaning = "" if term.value == name else term.value, term.id, term.own
            listed.setdefault(term.label, {}).setdefault(name, meanings.setdefault(meaning, len(meanings)))
            if term.spellings:
                spellings.setdefault(term.label, {}).setdefault(term.value, term.spellings)
        if len(listed) > MAX_LABELS:
            raise DataError(f"the lexicon has {len(listed)} labels and the limit is {MAX_LABELS}: merge some")
        bits = {label: 1 << position for position, label in enumerate(listed)}
        phrases, entries = Phrases.of(texts)
        masks = np.zeros(len(terms), np.int64)
        term_bits, tokens = np.array([bits[term.label] for term in terms], np.int64), tokenize(texts)
        np.bitwise_or.at(masks, np.array(entries, np.int64), term_bits)
        lengths = np.diff(tokens.bounds)
        keys, positions = np.unique(tokens.table[:, KEY], return_inverse=True)
        words = np.pad(keys[None], ((0, 2), (0, 0)))
        continues = np.arange(len(positions)) > np.repeat(tokens.bounds[:-1], lengths)
        np.bitwise_or.at(words, (1 + continues, positions), np.repeat(term_bits, lengths))
        # Squared, so that one long term beats the short ones inside it.
        return cls(listed, list(meanings), *phrases, masks, lengths**2, words, spellings)

    def save(self, folder: Path) -> None:
        names = {"terms": self.terms, "meanings": self.meanings, "spellings": self.spellings}
        (folder / "lexicon.json").write_text(json.dumps(names, ensure_ascii=False), encoding="utf-8")
        np.savez(folder / "lexicon.npz", masks=self.masks, gains=self.gains, words=self.words, **self.phrases._asdict())

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        names = json.loads((folder / "lexicon.json").read_bytes())
        spellings = names.get("spellings", {})  # a model of format 1 has none
        return cls(names["terms"], names["meanings"], spellings=spellings, **read_arrays(folder / "lexicon.npz"))

    def meaning(self, label: str, name: str) -> Meaning | None:
        """`name` is a term's identity."""
        if label not in self.terms or (position := self.terms[label].get(name)) is None:
            return None
        value, own_id, own = self.meanings[position]
        return value or name, own_id, own

    def bits(self, labels: Sequence[str]) -> Ints:
        return np.array([1 << self.labels.index(label) if label in self.labels else 0 for label in labels], np.int64)

    def cover(self, normalized: Sequence[str]) -> Ints:
        """The best cover of each text, as rows of (text, start, end, label). A term takes its earliest label."""
        tokens = tokenize(normalized)
        first, after, entry = best_cover(self.phrases.find(tokens), self.gains, len(tokens.table)).T
        texts, masks = tokens.bounds.searchsorted(first, "right") - 1, self.masks[entry]
        labels = np.bitwise_count((masks & -masks) - 1)
        return np.stack([texts, tokens.table[first, START], tokens.table[after - 1, END], labels], 1)

    def tag(self, normalized: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        """The best cover of each text, as (start, end, label)."""
        covers: list[list[tuple[int, int, str]]] = [[] for _ in normalized]
        for text, start, end, label in self.cover(normalized).tolist():
            covers[text].append((start, end, self.labels[label]))
        return covers

    def describe(self, tokens: Tokens, matches: Ints, columns: Ints, first: int) -> None:
        """Fill `column_names`, from column `first` on."""
        cover = best_cover(matches, self.gains, len(columns))
        _describe(tokens.bounds, matches, cover, self.masks, len(self.labels), columns, first)


@kernel
def _describe(bounds: Ints, matches: Ints, cover: Ints, masks: Ints, labels: int, columns: Ints, first: int) -> None:
    columns[:, first] = 1
    for start, end, entry in cover:
        for token in range(start, end):
            columns[token, first] = 8 * masks[entry] + place_in(token, start, end)
    for label in range(labels):
        begins = first + 1 + len(LABEL_COLUMNS) * label
        ends, inside, before, after = begins + 1, begins + 2, begins + 3, begins + 4
        for start, end, entry in matches:
            if masks[entry] >> label & 1:
                length = min(end - start, 5)
                columns[start, begins] = max(columns[start, begins], length)
                columns[end - 1, ends] = max(columns[end - 1, ends], length)
                for token in range(start + 1, end):
                    columns[token, inside] = 1
        for text in range(len(bounds) - 1):
            passed = coming = 1
            for step in range(bounds[text + 1] - bounds[text]):
                left, right = bounds[text] + step, bounds[text + 1] - 1 - step
                columns[left, before], columns[right, after] = min(passed, 3), min(coming, 3)
                passed += (columns[left, first] >> (3 + label) & 1) and (columns[left, first] & 7) >= 3
                coming += (columns[right, first] >> (3 + label) & 1) and (columns[right, first] & 1) == 0
