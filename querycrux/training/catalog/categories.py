"""Learns the category classifier from the tree's names, the catalogue's titles, clicks and word meaning."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from querycrux.base.kernels import Arrays, index_keys, key_of, mix
from querycrux.catalog.categories import ANYWHERE, AT_HEAD, CATEGORY_SHIFT, FITS, TENTHS, TIE_SHIFT, Classifier
from querycrux.catalog.terms import Term
from querycrux.training.catalog.heads import head_votes, names_of, with_endings
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import Vectors
from querycrux.training.catalog.votes import Rows, counted, lift, matrix, nearest, padded, strongest
from querycrux.training.catalog.wording import Phrase, Wording

# What each kind of evidence weighs.
_TITLES, _CLICKS, _PAIRS, _PATHS, _OWN_NAME, _BRANCH, _MEANING, _HEAD_MEANING = 1.0, 0.7, 0.6, 0.3, 0.7, 2.5, 12.0, 6.0
_NAMES_BESIDE_TITLES = 0.5
_NEAR, _SAME_MEANING = 0.35, 0.7  # cosines
_USUAL_WORD = 0.2  # the share of a category's texts
_MOST_VOTES, _MOST_PHRASES, _LONGEST_TEXT = 96, 400_000, 40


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
    votes, ties = head_votes(tree, names, wording, rows)
    others, near = [_branches(tree, wording, rows)], []
    fitting = []
    places = [rows[phrase] for phrase in vectors.phrases] if vectors else []
    if vectors:
        others.append(_MEANING * nearest(vectors.of_phrases, places, vectors.of_categories, _MOST_VOTES // 2, 0))
        near.append(nearest(vectors.of_phrases, places, vectors.of_names, _MOST_VOTES // 4, _NEAR))
        fitting.append(near[0] > _SAME_MEANING - _NEAR)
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
    votes = strongest(naming * (votes + _HEAD_MEANING * total(near)), 2 * _MOST_VOTES)
    return Classifier(tree.nodes, _packed(list(rows), named, anywhere, votes, ties, wording) | {"tree": tree.table()})


def _branches(tree: Tree, wording: Wording, rows: Rows) -> csr_array:
    """The words that tell apart categories of one name, as "men" and "women" do for two called Socks."""
    namesakes = defaultdict(list)
    for category, steps in enumerate(tree.steps):
        namesakes[wording.phrase(steps[-1])].append(category)
    votes = {}
    for categories in namesakes.values():
        words = [set(wording.phrase(tree.nodes[category].path)) for category in categories]
        shared = set.intersection(*words)
        for category, own in zip(categories, words, strict=True):
            votes |= {(rows[word,], category): _BRANCH for word in sorted(own - shared)}
    return matrix(votes, len(tree))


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


def _packed(
    phrases: list[Phrase], named: int, anywhere: csr_array, at_head: csr_array, ties: csr_array, wording: Wording
) -> Arrays:
    """The first `named` phrases are always kept. Of the rest, those that vote most often."""
    anywhere, at_head = anywhere.copy(), at_head.copy()
    for votes in (anywhere, at_head):
        votes.data = (10 * votes.data).round().clip(0, TENTHS)
    at_head = at_head.maximum(ties > 0) + ties * (1 << TIE_SHIFT)
    sizes = np.diff(anywhere.indptr) + np.where(np.arange(len(phrases)) < named, _MOST_VOTES, 0)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_PHRASES])
    heads = kept[np.diff(at_head.indptr)[kept] > 0]
    table = csr_array(vstack([anywhere[kept], at_head[heads]]))
    table.eliminate_zeros()
    stem_key = cache(key_of)
    keys = [
        reduce(mix, map(stem_key, reversed(phrases[row])), place)
        for place, rows in ((ANYWHERE, kept), (AT_HEAD, heads))
        for row in rows.tolist()
    ]
    return {
        "row_index": index_keys(np.array(keys, np.int64)),
        "rows": table.indptr.astype(np.int32),
        "votes": (table.indices << CATEGORY_SHIFT | table.data.astype(np.int32)).astype(np.int32),
        **wording.arrays({stem for row in kept.tolist() for stem in phrases[row]}),
    }
