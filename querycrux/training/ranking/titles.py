"""A catalogue's titles as a table of stems, with the head of each: the word that says what the product is."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy import sparse

from querycrux.languages.en.searching import LINKS
from querycrux.search.heads import Title, head_priors
from querycrux.search.vocabulary import UNSEEN
from querycrux.search.words import pairs_of, stem

_ROUNDS = 3
_DOUBT = 2  # titles' worth of belief that a word is a head as often as an unseen one


class Titles:
    def __init__(self, parsed: Iterable[Title]) -> None:
        self.ids: dict[str, int] = {}  # of each stem
        self.forms: dict[int, Counter[str]] = defaultdict(Counter)
        self.pairs: Counter[tuple[str, str]] = Counter()
        cells: list[tuple[int, int]] = []
        choices: list[tuple[int, int, int, float]] = []  # a title, a possible head, the stem before it, and its prior
        count = 0
        for count, title in enumerate(parsed, 1):
            tokens = title.tokens
            ids = [-1 if token.is_han or token.text in LINKS else self._id(token.text) for token in tokens]
            pairs = [self._id(pair) for token in tokens if token.is_han for pair in pairs_of(token.text)]
            cells += [(count - 1, word) for word in {*ids, *pairs} - {-1}]
            self.pairs.update(pairwise(token.text for token in tokens))
            for place, prior in head_priors(title).items():
                choices.append((count - 1, ids[place], ids[place - 1] if place else -1, prior))
        rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
        self.holds = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (count, len(self.ids)))
        self.counts = np.bincount(columns, minlength=len(self.ids))  # of titles
        self.rarity = np.log((count + 1) / (self.counts + 0.5)) / np.log(2 * count + 2)
        self.words = [self.forms[word].most_common(1)[0][0] for word in range(len(self.ids))]
        self._find_heads(np.array(choices).reshape(-1, 4))

    def _id(self, word: str) -> int:
        key = self.ids.setdefault(stem(word), len(self.ids))
        self.forms[key][word] += 1
        return key

    def _find_heads(self, choices: np.ndarray) -> None:
        """A word that is the head of other titles is likelier to be this one's, so the two are estimated in turn."""
        titles, words, before = choices[:, :3].astype(np.int64).T
        chances = priors = choices[:, 3]
        for _ in range(_ROUNDS + 1):
            chances = chances / np.bincount(titles, chances)[titles]
            self.headship = (np.bincount(words, chances, len(self.ids)) + _DOUBT * UNSEEN.headship) / (
                self.counts + _DOUBT
            )
            chances = priors * self.headship[words]
        order = np.argsort(chances, kind="stable")  # so that the likeliest is written last
        self.heads, self.before_heads = np.full((2, self.holds.shape[0]), -1)
        self.heads[titles[order]], self.before_heads[titles[order]] = words[order], before[order]
