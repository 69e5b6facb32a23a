"""Votes for whole branches of the tree, by which a query's other words choose among the categories that fit."""

import numpy as np
from scipy.sparse import csr_array

from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import Vectors
from querycrux.training.catalog.votes import Rows, matrix, nearest, padded
from querycrux.training.catalog.wording import Wording

_ALIKE, _SAME, _MOST_ALIKE = 0.4, 0.8, 8  # cosines, and how many words


def branch_votes(tree: Tree, wording: Wording, vectors: Vectors | None, rows: Rows) -> csr_array:
    """Up to 1 for a word and each step that has it or one like it: "dog" for Pet Supplies.

    A category earns the votes of all its steps, so a step's vote is only what it adds to those above it.
    """
    steps = [wording.phrase(steps[-1]) for steps in tree.steps]
    words = Rows({word: at for at, word in enumerate(dict.fromkeys(word for step in steps for word in zip(step)))})
    alike = matrix({(rows[word], at): 1.0 for word, at in words.items()}, len(words) + 1)
    if vectors:
        single = [at for at, phrase in enumerate(vectors.phrases) if len(phrase) == 1]
        of_words = np.zeros((len(words) + 1, vectors.of_phrases.shape[1]), np.float32)
        for at in single:
            of_words[words.get(vectors.phrases[at], -1)] = vectors.of_phrases[at]
        of_words[-1] = 0
        places = [rows[vectors.phrases[at]] for at in single]
        near = nearest(vectors.of_phrases[single], places, of_words, _MOST_ALIKE, _ALIKE) / (_SAME - _ALIKE)
        alike = padded(alike, len(rows)).maximum(padded(near, len(rows)).minimum(1))
    own = above = csr_array((alike.shape[0], len(tree)), dtype=np.float32)
    for place in range(max(map(len, steps))):
        links = {(words[step[place],], at): 1.0 for at, step in enumerate(steps) if place < len(step)}
        own = own.maximum(alike @ padded(matrix(links, len(tree)), len(words) + 1))
    parents = {(parent, at): 1.0 for at, parent in enumerate(tree.parents) if parent >= 0}
    to_children, inherited = padded(matrix(parents, len(tree)), len(tree)), own
    while (inherited := inherited @ to_children).nnz:
        above = above.maximum(inherited.multiply(own > 0))
    return (own - above).maximum(0)
