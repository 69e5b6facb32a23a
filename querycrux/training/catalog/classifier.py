"""From a project's catalogue, taxonomy and clicks to a calibrated category classifier."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import pyarrow as pa

from querycrux.base.examples import Example
from querycrux.base.roles import PRODUCT
from querycrux.catalog.categories import Classifier
from querycrux.catalog.terms import Lexicon, Term
from querycrux.training.catalog.categories import learn_classifier
from querycrux.training.catalog.placed import placed_clicks, placed_titles
from querycrux.training.catalog.sharpness import fit_sharpness
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import learn_vectors
from querycrux.training.catalog.wording import Wording

_LEAST_HELD_OUT, _MOST_HELD_OUT = 100, 3000


def train_classifier(
    products: pa.Table,
    taxonomy: Sequence[Term],
    terms: Sequence[Term],
    examples: Iterable[Example],
    logs: Iterable[Path] = (),
    encoder: str | None = None,
    seed: int = 1,
) -> Classifier | None:
    """None if the shop has no categories. The labelled `examples` only show how shoppers write."""
    if not (tree := Tree(products, taxonomy)):
        return None
    wording, named = Wording(terms, examples), [term for term in terms if term.label == PRODUCT]
    titles, clicks = placed_titles(tree, products, seed), placed_clicks(tree, products, logs)
    # The last titles are of categories that have others, so holding them out leaves no category empty.
    held_out = min(len(titles) // 5, _MOST_HELD_OUT)
    seen, unseen = titles[: len(titles) - held_out], titles[len(titles) - held_out :]
    texts = (placed.text for placed in chain(clicks, titles))
    vectors = learn_vectors(encoder, tree, wording, [term.value for term in named], texts, seen)
    sharpness = 1.0
    if held_out >= _LEAST_HELD_OUT:
        # Shoppers ask for what is listed, but in their own words: between a title that was seen and one that wasn't.
        tried = unseen + random.Random(seed).sample(seen, held_out)
        sharpness = fit_sharpness(
            learn_classifier(tree, wording, named, seen, clicks, vectors), tried, Lexicon.of(named), seed
        )
    classifier = learn_classifier(tree, wording, named, titles, clicks, vectors)
    classifier.sharpness = sharpness
    return classifier
