"""Word meaning for the category classifier: vectors of the categories, and of phrases that shoppers may use."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from querycrux.base.kernels import Floats
from querycrux.catalog.voting import LONGEST_PHRASE
from querycrux.training.catalog.placed import Placed
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.wording import Phrase, Wording
from querycrux.training.teachers.meaning import embed, open_encoder

# The encoder reads a few thousand subwords a second on one core, so each kind of text has a budget.
_MOST_PRODUCTS, _MOST_WORDS, _MOST_TITLES, _TITLE_SUBWORDS = 8000, 5000, 2500, 20
_BIG_TREE = 30  # a smaller one gains too little from the encoder's whole vocabulary
_CONTEXT = 0.5


class Vectors(NamedTuple):
    phrases: list[Phrase]
    of_phrases: Floats
    of_names: Floats  # each category's last step
    of_categories: Floats  # with its path and its titles


def learn_vectors(
    encoder: str | None,
    tree: Tree,
    wording: Wording,
    products: Sequence[str],
    texts: Iterable[str],
    titles: Sequence[Placed],
) -> Vectors | None:
    """`products` are names of products, and `texts` supply common words. The first of `titles` are read."""
    if not encoder or not (loaded := open_encoder(encoder)):
        return None
    counts = Counter(word for text in texts for word in re.findall("[a-z]{3,}", text.lower()))
    counts.update({word: count for word, count in wording.said.items() if re.fullmatch("[a-z]{3,}", word)})
    names = [steps[-1].lower() for steps in tree.steps]
    words = [word for word, count in counts.most_common(_MOST_WORDS) if count > 1]
    words += re.findall("[a-z]{2,}", " ".join(names))
    if len(tree) >= _BIG_TREE and sum(map(str.isascii, names)) > len(names) / 2:
        words += sorted(word for word in loaded[0].get_vocab() if re.fullmatch("[a-z]{3,}", word))
    written: dict[Phrase, str] = {}
    for text in [*list(dict.fromkeys(products))[:_MOST_PRODUCTS], *words]:
        if 0 < len(phrase := wording.phrase(text)) <= LONGEST_PHRASE:
            written.setdefault(phrase, text.lower())
    titles = titles[:_MOST_TITLES]
    read = list(dict.fromkeys([*written.values(), *names, *(title.text for title in titles)]))
    vectors = embed(read, encoder, _TITLE_SUBWORDS)
    assert vectors is not None
    # All short texts share a direction, which says nothing about any of them.
    vector_of = dict(zip(read, _unit(vectors - vectors[: len(written) or None].mean(0)), strict=True))
    of_names = np.array([vector_of[name] for name in names])
    of_categories = of_names.copy()
    for category, parent in enumerate(tree.parents):
        if parent >= 0:
            of_categories[category] = _unit(of_names[category] + _CONTEXT * of_categories[parent])
    for title, category, _ in titles:
        of_categories[category] += vector_of[title]
    of_phrases = np.array([vector_of[text] for text in written.values()]).reshape(-1, vectors.shape[1])
    return Vectors(list(written), of_phrases, of_names, _unit(of_categories))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
