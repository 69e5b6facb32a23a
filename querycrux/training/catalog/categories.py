"""Learns the category classifier from the tree's names, the catalogue's titles, clicks and word meaning."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import compress

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from querycrux.base.kernels import Arrays, index_keys, key_of, mix
from querycrux.catalog.categories import Classifier
from querycrux.catalog.terms import Term
from querycrux.catalog.voting import ANYWHERE, AT_HEAD, BESIDE_HEAD, CATEGORY_SHIFT, FITS, TENTHS, TIE_SHIFT
from querycrux.training.catalog.branches import branch_votes
from querycrux.training.catalog.heads import head_votes, modifiers, names_of, usual_heads, with_endings
from querycrux.training.catalog.placed import Placed
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import Vectors
from querycrux.training.catalog.votes import Rows, counted, lift, nearest, padded, strongest
from querycrux.training.catalog.wording import Phrase, Wording

# What each kind of evidence weighs.
_TITLES, _CLICKS, _PATHS, _PAIRS = 1.0, 0.7, 0.15, 0.85
_BRANCH, _MEANING, _HEAD_MEANING = 4.0, 9.0, 4.0
_NAMES_BESIDE_TITLES = 0.4  # names matter less where titles show what each category holds
_NAME_AS_TITLES = 0.1  # the share of its titles that a category's name counts for
_IMPLIED = 0.5  # a category's path blurs its name's meaning, and should still tell namesakes apart
_RELATED, _NEAR, _SAME_MEANING = 0.1, 0.35, 0.7  # cosines
_MOST_VOTES, _MOST_PHRASES, _LONGEST_TEXT = 128, 400_000, 40


def learn_classifier(
    tree: Tree,
    wording: Wording,
    terms: Sequence[Term],
    titles: Sequence[Placed],
    clicks: Sequence[Placed],
    vectors: Vectors | None,
) -> Classifier:
    rows, names = Rows(), names_of(tree, wording, terms)
    heads, ties, implied = head_votes(tree, names, wording, rows)
    branches = branch_votes(tree, wording, vectors, rows)
    meant = [rows[phrase] for phrase in vectors.phrases] if vectors else []
    named = len(rows)
    title_counts = np.bincount([title.category for title in titles], minlength=len(tree))
    lifts, usual = _from_texts(tree, wording, rows, [*titles, *_as_titles(tree, title_counts)], clicks)
    heads, ties, implied, branches = (padded(part, len(rows)) for part in (heads, ties, implied, branches))

    related = like = csr_array(heads.shape, dtype=np.float32)
    if vectors:
        related = nearest(vectors.of_phrases, meant, vectors.of_categories, _MOST_VOTES // 2, _RELATED, relative=True)
        like = nearest(vectors.of_phrases, meant, vectors.of_names, _MOST_VOTES // 5, _NEAR)
        related, like = padded(related, len(rows)), padded(like, len(rows))
    ties = ties.maximum(FITS * (usual + (like > _SAME_MEANING - _NEAR) > modifiers(names, rows)))
    # An encoder can miss that "vanities" are a "vanity", so the same words are never taken to mean less than this.
    implied.data = (implied.data - _NEAR).clip(0)
    like = like.maximum(implied)
    related = related.maximum(implied @ diags_array(_IMPLIED * (title_counts == 0).astype(np.float32)))

    is_head = np.diff((ties + like).indptr) > 0
    is_head[meant] = True
    heads, inherited = with_endings(heads, ties, rows, list(compress(rows, is_head)))
    # A surge protector ends as a mattress protector does, so where a phrase's meaning is known, it must agree.
    is_meant = diags_array(np.isin(np.arange(len(rows)), meant).astype(np.float32))
    doubted = is_meant @ (inherited.multiply(inherited == FITS) > (like + related > _RELATED))
    ties = ties.maximum(inherited - FITS * doubted)

    titled = len({title.category for title in titles}) / max(1, int(np.count_nonzero(tree.stock)))
    naming = 1 - (1 - _NAMES_BESIDE_TITLES) * titled
    tables = {
        ANYWHERE: _tenths(lifts + _MEANING * related),
        BESIDE_HEAD: _tenths(_BRANCH * branches),
        # A tie needs a vote to carry it, however slight.
        AT_HEAD: _tenths(naming * (heads + _HEAD_MEANING * like)).maximum(ties > 0) + ties * (1 << TIE_SHIFT),
    }
    return Classifier(tree.nodes, _packed(list(rows), named, tables, wording) | {"tree": tree.table()})


def _as_titles(tree: Tree, title_counts: np.ndarray) -> list[Placed]:
    """The categories' names. One that only groups others would outvote them, with its name as its only title."""
    return [
        Placed(steps[-1], at, _NAME_AS_TITLES * title_counts[at] or 1)
        for at, steps in enumerate(tree.steps)
        if tree.stock[at] or not title_counts[at : tree.ends[at]].any()
    ]


def _from_texts(
    tree: Tree,
    wording: Wording,
    rows: Rows,
    titles: Sequence[Placed],
    clicks: Sequence[Placed],
) -> tuple[csr_array, csr_array]:
    """The votes of each word and pair of words, and whether it is a usual head in each category."""
    paths = [Placed(node.path, at) for at, node in enumerate(tree.nodes)]
    sources = []
    for texts in (titles, clicks, paths):
        labels, weights = [text.category for text in texts], [text.weight for text in texts]
        phrases = (wording.phrase(text.text)[:_LONGEST_TEXT] for text in texts)
        sizes = np.bincount(np.array(labels, np.int64), weights, len(tree)).astype(np.float32)
        sources.append((counted(phrases, labels, weights, rows, len(tree)), sizes))
    sources = [(padded(counts, len(rows)), sizes) for counts, sizes in sources]
    by_titles, by_clicks, by_paths = (lift(*source) for source in sources)
    by_length = diags_array(np.array([_PAIRS if len(phrase) > 1 else 1 for phrase in rows], np.float32))
    usual = usual_heads(*sources[0], rows) + usual_heads(*sources[1], rows)
    return by_length @ (_TITLES * by_titles + _CLICKS * by_clicks + _PATHS * by_paths), usual


def _tenths(votes: csr_array) -> csr_array:
    tenths = (10 * strongest(votes.tocsr(), _MOST_VOTES)).rint().minimum(TENTHS)
    tenths.eliminate_zeros()
    return tenths


def _packed(phrases: list[Phrase], named: int, tables: dict[int, csr_array], wording: Wording) -> Arrays:
    """The first `named` phrases are always kept. Of the rest, words come before pairs, and common pairs first."""
    worth = np.diff(tables[ANYWHERE].indptr) + tables[ANYWHERE].max(1).toarray() / TENTHS
    worth += _MOST_VOTES * np.array([(at < named) * 2 + (len(phrase) == 1) for at, phrase in enumerate(phrases)])
    kept = np.sort(np.argsort(-worth, kind="stable")[:_MOST_PHRASES])
    used = {place: kept[np.diff(table.indptr)[kept] > 0] for place, table in tables.items()}
    votes, stem_key = csr_array(vstack([tables[place][rows] for place, rows in used.items()])), cache(key_of)
    keys = [reduce(mix, map(stem_key, reversed(phrases[row])), place) for place, rows in used.items() for row in rows]
    return {
        "row_index": index_keys(np.array(keys, np.int64)),
        "rows": votes.indptr.astype(np.int32),
        "votes": (votes.indices << CATEGORY_SHIFT | votes.data.astype(np.int32)).astype(np.int32),
        **wording.arrays({stem for row in kept for stem in phrases[row]}),
    }
