"""The vocabulary: cuts a text into its likeliest words, and knows each word's classes."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.kernels import Ints, read_arrays
from querycrux.catalog.matching import Phrases, best_cover, place_in
from querycrux.text.tokens import Tokens, tokenize


class Vocabulary:
    def __init__(
        self, prefixes: Ints, entries: Ints, gains: Ints, classes: np.ndarray, class_names: Iterable[str]
    ) -> None:
        self.phrases, self.gains = Phrases(prefixes, entries), gains
        self.classes, self.class_names = classes, [str(name) for name in class_names]
        self.column_names = ["word", "word_place", *self.class_names]

    @classmethod
    def of(cls, words: Sequence[str], shares: np.ndarray, classes: Mapping[str, Sequence[int]]) -> "Vocabulary":
        """`shares` are the words' relative frequencies. A class of 0 means that the word has none."""
        lengths = np.diff(tokenize(words).bounds)
        # A word gains its log likelihood over that of its tokens taken as unknown words.
        gains = 100 * (np.log(shares) - lengths * (np.log(shares.min(initial=1)) - 1))
        table = np.array(list(classes.values()), np.int32).reshape(len(classes), len(words)).T.copy()
        return cls(*Phrases.of(words)[0], gains.astype(np.int64), table, list(classes))

    def save(self, folder: Path) -> None:
        names = np.array(self.class_names, str)
        np.savez(
            folder / "words.npz", gains=self.gains, classes=self.classes, class_names=names, **self.phrases._asdict()
        )

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**read_arrays(folder / "words.npz"))

    def describe(self, tokens: Tokens, columns: Ints, first: int) -> None:
        """Fill `column_names`, from column `first` on. The `word` column is the word's position plus one."""
        _describe(best_cover(self.phrases.find(tokens), self.gains, len(columns)), self.classes, columns, first)


@kernel
def _describe(cover: Ints, classes: np.ndarray, columns: Ints, first: int) -> None:
    columns[:, first + 1] = 5  # in no known word
    for start, end, word in cover:
        for token in range(start, end):
            columns[token, first], columns[token, first + 1] = word + 1, place_in(token, start, end)
            for kind in range(classes.shape[1]):
                columns[token, first + 2 + kind] = classes[word, kind]
