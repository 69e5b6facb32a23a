"""Learns the category classifier from the tree's names, the catalogue's titles, clicks and word meaning."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from querycrux.base.kernels import Arrays, index_keys, key_of, mix
from querycrux.catalog.categories import ANYWHERE, AT_HEAD, BESIDE_HEAD, CATEGORY_SHIFT, FITS, TENTHS, TIE_SHIFT, Classifier
from querycrux.catalog.terms import Term
from querycrux.training.catalog.branches import branch_votes
from querycrux.training.catalog.heads import head_votes, names_of, with_endings
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import Vectors
from querycrux.training.catalog.votes import Rows, counted, lift, matrix, nearest, padded, strongest
from querycrux.training.catalog.wording import Phrase, Wording

# What each kind of evidence weighs.
_TITLES, _CLICKS, _PAIRS, _PATHS, _OWN_NAME, _BRANCH, _MEANING, _HEAD_MEANING = 1.0, 0.7, 0.6, 0.15, 0.6, 4.0, 8.0, 4.0
_IMPLY=0.8
_NAMES_BESIDE_TITLES = 0.5
_RELATED, _NEAR, _SAME_MEANING = 0.1, 0.35, 0.7  # cosines
_USUAL_WORD = 0.2  # the share of a category's texts
_MOST_VOTES, _MOST_PHRASES, _LONGEST_TEXT = 200, 400_000, 40


class Placed(NamedTuple):
    """A title or a query, with a category that it belongs to."""

    text: str
    category: int
    weight: float = 1.0


def learn_classifier(
    tree: Tree,
    wording: Wording,
    terms: Sequence[Term],
    titles: Sequence[Placed],
    clicks: Sequence[Placed],
    vectors: Vectors | None,
) -> Classifier:
    rows, names = Rows(), names_of(tree, wording, terms)
    # Names matter less where titles show what each category holds.
    naming = 1 - (1 - _NAMES_BESIDE_TITLES) * len({title.category for title in titles}) / max((tree.stock > 0).sum(), 1)
    votes, ties, implied = head_votes(tree, names, wording, rows)
    branches = branch_votes(tree, wording, vectors, rows)
    others, near, fitting = [], [], []
    places = [rows[phrase] for phrase in vectors.phrases] if vectors else []
    if vectors:
        related = nearest(vectors.of_phrases, places, vectors.of_categories, _MOST_VOTES // 3, _RELATED, True)
        like = nearest(vectors.of_phrases, places, vectors.of_names, _MOST_VOTES // 8, _NEAR)
        fitting.append(like > _SAME_MEANING - _NEAR)
        implied = padded(implied, len(rows)); implied.data = (implied.data - _NEAR).clip(0)
        bare = np.ones(len(tree), np.float32); bare[[title.category for title in titles]] = 0
        related = padded(related, len(rows))
        others.append(_MEANING * related.maximum(implied.multiply(bare * _IMPLY)))
        near.append(padded(like, len(rows)).maximum(implied))
    named = len(rows)
    paths = [Placed(node.path, at) for at, node in enumerate(tree.nodes)]
    leaves = [Placed(steps[-1], at) for at, steps in enumerate(tree.steps)]
    lifts = []
    for weight, texts in (
        (_PATHS, paths),
        (_OWN_NAME * (2 * naming - 1), leaves),
        (_TITLES, titles),
        (_CLICKS, clicks),
    ):
        if not texts:
            continue
        written, labels, weights = zip(*texts, strict=True)
        counts = counted((wording.phrase(text)[:_LONGEST_TEXT] for text in written), labels, weights, rows, len(tree))
        sizes = np.bincount(labels, weights, len(tree)).astype(np.float32)
        lifts.append(weight * lift(counts, sizes))
        if texts is titles or texts is clicks:
            fitting.append(_usual(counts, sizes, names, rows))

    def total(parts: Sequence[csr_array]) -> csr_array:
        return sum((padded(part, len(rows)) for part in parts), csr_array((len(rows), len(tree)), dtype=np.float32))

    lengths = np.array([len(phrase) for phrase in rows])
    anywhere = csr_array(total(lifts).multiply(np.where(lengths > 1, _PAIRS, 1).astype(np.float32)[:, None]))
    anywhere = strongest(anywhere + total(others), _MOST_VOTES)
    ties = total([ties]).maximum(FITS * (total(fitting) > 0))
    is_head = np.diff((ties + total(near)).indptr) > 0
    is_head[places] = True
    votes, ties = with_endings(votes, ties, rows, list(compress(rows, is_head)))
    votes = strongest(naming * (votes + _HEAD_MEANING * total(near)), _MOST_VOTES)
    branches = strongest(naming * _BRANCH * total([branches]), _MOST_VOTES)
    # A tie needs a vote to carry it, however slight.
    tables = {
        ANYWHERE: _tenths(anywhere),
        BESIDE_HEAD: _tenths(branches),
        AT_HEAD: _tenths(votes).maximum(ties > 0) + ties * (1 << TIE_SHIFT),
    }
    return Classifier(tree.nodes, _packed(list(rows), named, tables, wording) | {"tree": tree.table()})


def _usual(counts: csr_array, sizes: np.ndarray, names: list[dict[Phrase, float]], rows: Rows) -> csr_array:
    """The phrases that a category's texts usually hold, but for its name's own modifiers: a phone is no phone case."""
    usual = counts.copy()
    usual.data = (counts.data >= _USUAL_WORD * sizes[counts.indices]).astype(np.float32)
    modifiers = {
        (rows[part], category): 1
        for category, phrases in enumerate(names)
        for name in phrases
        for last in range(1, len(name))
        for part in (name[last - 1 : last], name[max(last - 2, 0) : last])
        if part in rows
    }
    return usual > padded(matrix(modifiers, len(names)), usual.shape[0])


def _tenths(votes: csr_array) -> csr_array:
    tenths = (10 * votes).rint().minimum(TENTHS)
    tenths.eliminate_zeros()
    return tenths


def _packed(phrases: list[Phrase], named: int, tables: dict[int, csr_array], wording: Wording) -> Arrays:
    """The first `named` phrases are always kept. Of the rest, those that vote most often."""
    sizes = np.diff(tables[ANYWHERE].indptr) + np.where(np.arange(len(phrases)) < named, _MOST_VOTES, 0)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_PHRASES])
    used = {place: kept[np.diff(table.indptr)[kept] > 0] for place, table in tables.items()}
    votes, stem_key = csr_array(vstack([tables[place][rows] for place, rows in used.items()])), cache(key_of)
    keys = [reduce(mix, map(stem_key, reversed(phrases[row])), place) for place, rows in used.items() for row in rows]
    return {
        "row_index": index_keys(np.array(keys, np.int64)),
        "rows": votes.indptr.astype(np.int32),
        "votes": (votes.indices << CATEGORY_SHIFT | votes.data.astype(np.int32)).astype(np.int32),
        **wording.arrays({stem for row in kept for stem in phrases[row]}),
    }
