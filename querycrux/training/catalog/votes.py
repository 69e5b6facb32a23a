"""Votes: sparse matrices with a row for each phrase and a column for each category, in nats."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from querycrux.base.kernels import Floats
from querycrux.training.catalog.wording import Phrase

_WORLD = 300  # texts of other shops, so that a word is telling even where the shop has only a few
_BLOCK = 500


class Rows(dict[Phrase, int]):
    """Each phrase's row, given out as phrases are met."""

    def __missing__(self, phrase: Phrase) -> int:
        self[phrase] = len(self)
        return len(self) - 1


def matrix(votes: Mapping[tuple[int, int], float], categories: int) -> csr_array:
    rows, columns = np.array(list(votes), np.int32).reshape(-1, 2).T
    values = np.fromiter(votes.values(), np.float32, len(votes))
    return csr_array((values, (rows, columns)), (rows.max(initial=0) + 1, categories))


def counted(
    texts: Iterable[Phrase], labels: Sequence[int], weights: Sequence[float], rows: Rows, categories: int
) -> csr_array:
    """The weight of each category's texts that hold each word, and each pair of words."""
    found = [
        np.array([rows[phrase] for phrase in dict.fromkeys([*zip(text), *pairwise(text)])], np.int32) for text in texts
    ]
    lengths = np.array([len(some) for some in found], np.int64)
    places = np.concatenate([np.zeros(0, np.int32), *found]), np.repeat(np.array(labels, np.int32), lengths)
    return csr_array((np.repeat(np.array(weights, np.float32), lengths), places), (len(rows) + 1, categories))


def lift(counts: csr_array, sizes: Floats) -> csr_array:
    """How much likelier a phrase is in a category's texts than in any text. `sizes` is the weight of each one's."""
    everywhere = np.repeat(counts.sum(1), np.diff(counts.indptr))
    ratios = counts.data / sizes[counts.indices] * (sizes.sum() + _WORLD) / (everywhere + 2)
    return csr_array((np.log1p(ratios).astype(np.float32), counts.indices, counts.indptr), counts.shape)


def nearest(
    phrases: Floats, rows: Sequence[int], categories: Floats, most: int, least: float, relative: bool = False
) -> csr_array:
    """By how much each phrase's cosine with its `most` nearest categories passes `least`.

    If `relative`, it must also pass the last of them, so that a phrase that is near to all says nothing.
    """
    kept = min(most, len(categories))
    values, columns = np.zeros((len(phrases), kept), np.float32), np.zeros((len(phrases), kept), np.int32)
    for start in range(0, len(phrases), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = phrases[block] @ categories.T
        columns[block] = np.argpartition(-cosines, kept - 1)[:, :kept]
        values[block] = np.take_along_axis(cosines, columns[block], 1)
    values -= values.min(1, keepdims=True).clip(least) if relative and kept < len(categories) else least
    places = np.repeat(np.array(rows, np.int32), kept), columns.ravel()
    near = csr_array((values.clip(0).ravel(), places), (max(rows, default=0) + 1, len(categories)))
    near.eliminate_zeros()
    return near


def padded(votes: csr_array, rows: int) -> csr_array:
    votes = votes.copy()
    votes.resize(rows, votes.shape[1])
    return votes


def strongest(votes: csr_array, most: int) -> csr_array:
    """Each row's `most` strongest votes, less the next one, which then stands for all that were dropped."""
    votes = votes.copy()
    for row in np.flatnonzero(np.diff(votes.indptr) > most):
        values = votes.data[votes.indptr[row] : votes.indptr[row + 1]]
        values -= np.partition(values, -most - 1)[-most - 1]
    votes.data.clip(0, out=votes.data)
    votes.eliminate_zeros()
    return votes
