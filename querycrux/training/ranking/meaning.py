"""Near synonyms: words that a pretrained encoder finds alike, and that the shop uses of like products."""

from collections.abc import Iterator, Sequence

import numpy as np

from querycrux.base.kernels import Floats
from querycrux.search.words import is_han, stem
from querycrux.training.ranking.titles import Titles
from querycrux.training.teachers.meaning import embed, open_encoder

MOST_WORDS = 16_000  # of the titles, and as many again that only shoppers use
NEIGHBOURS, MOST_KINDRED = 16, 6
UNRELATED = 0.4  # the cosine at which two words are no nearer than most
LEAST_NEARNESS, LEAST_KINSHIP = 0.05, 0.4
_UNKNOWN_COMPANY = 0.5  # how alike the titles of two words are taken to be, where one of them is in none


class Meaning:
    """`vectors` has a row for each of `words`, the first of which are the titles' stems `ids`."""

    def __init__(self, titles: Titles, ids: list[int], words: list[str], vectors: Floats) -> None:
        self._titles, self._ids, self._words = titles, np.array(ids), words
        self._vectors = _unit(vectors - vectors.mean(0))
        holds = titles.holds[:, ids]
        products = _unit(holds @ (self._vectors[: len(ids)] * np.sqrt(titles.rarity[ids, None], dtype=np.float32)))
        # Each stem's titles, less the average title.
        company = titles.holds.T @ (products - products.mean(0))
        self.focus = np.linalg.norm(company, axis=1) / (titles.counts + 2)
        self._company = _unit(company)

    @classmethod
    def of(cls, titles: Titles, listed: Sequence[str], encoder: str | None) -> "Meaning | None":
        """`listed` are words that shoppers may use where titles don't. None without an encoder, or words for it."""
        commonest = np.argsort(-titles.counts, kind="stable").tolist()
        ids = [word for word in commonest if _is_word(titles.words[word])][:MOST_WORDS]
        if len(ids) < 2 or not encoder or not (opened := open_encoder(encoder)):
            return None
        # A subword's number is its rank by frequency. A small shop has few words for the rare ones to be near to.
        subwords = sorted(opened[0].get_vocab().items(), key=lambda item: item[1])
        common = [word.removeprefix("▁") for word, _ in subwords if word.isascii() or word.startswith("▁")]
        others: dict[str, str] = {}
        for word in (*listed, *common):
            if _is_word(word) and word.isascii() and word.islower() and stem(word) not in titles.ids:
                others.setdefault(stem(word), word)
        words = [titles.words[word] for word in ids] + list(others.values())[: min(MOST_WORDS, 2000 + 2 * len(ids))]
        vectors = embed(words, encoder)
        return None if vectors is None else cls(titles, ids, words, vectors)

    def synonyms(self) -> Iterator[tuple[str, list[tuple[int, float]]]]:
        """Each word's stem, with the titles' nearest stems and their nearness."""
        ids, own = self._ids, len(self._ids)
        for row, columns, cosines in _nearest(self._vectors, self._vectors[:own], NEIGHBOURS):
            alike = self._company[ids[columns]] @ self._company[ids[row]] if row < own else _UNKNOWN_COMPANY
            nearness = np.maximum(cosines - UNRELATED, 0) * alike * (columns != row)
            best = [at for at in np.argsort(-nearness) if nearness[at] >= LEAST_NEARNESS]
            yield stem(self._words[row]), [(int(ids[columns[at]]), round(float(nearness[at]), 2)) for at in best]

    def kindred(self) -> Iterator[tuple[int, list[int]]]:
        """For each of the titles' words, the heads whose titles are most like its own."""
        if len(heads := np.unique(self._titles.heads[self._titles.heads >= 0])):
            for row, columns, cosines in _nearest(self._company[self._ids], self._company[heads], MOST_KINDRED + 1):
                word = int(self._ids[row])
                yield word, [head for head in heads[columns[cosines >= LEAST_KINSHIP]].tolist() if head != word]


def _is_word(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and not is_han(word)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)


def _nearest(asked: Floats, known: Floats, count: int) -> Iterator[tuple[int, np.ndarray, Floats]]:
    """Each asked row's number, with the nearest known rows and their cosines, best first."""
    count = min(count, len(known))
    for start in range(0, len(asked), 1000):
        cosines = asked[start : start + 1000] @ known.T
        for row, columns in enumerate(np.argpartition(-cosines, count - 1)[:, :count]):
            best = columns[np.argsort(-cosines[row, columns], kind="stable")]
            yield start + row, best, cosines[row, best]
