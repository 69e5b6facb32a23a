import random
from itertools import chain
from pathlib import Path

import pyarrow.parquet as pq

from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Lexicon
from querycrux.stages import OUT, read_domain, run
from querycrux.training.catalog.categories import learn_classifier
from querycrux.training.catalog.placed import placed_clicks, placed_titles
from querycrux.training.catalog.sharpness import LEAST_TITLES, fit_sharpness
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.vectors import learn_vectors
from querycrux.training.catalog.wording import Wording
from querycrux.training.data.store import read_examples, read_terms
from querycrux.training.params import Params

MOST_HELD_OUT = 3000


def categorize(params: Params, out: Path) -> None:
    if not read_domain().is_shop:
        return
    products = pq.read_table(OUT / "ingest/products.parquet", columns=["id", "title", "categories", "category_id"])
    if not (tree := Tree(products, read_terms(OUT / "ingest/taxonomy.parquet"))):
        return
    terms = read_terms(OUT / "ingest/terms.parquet")
    wording = Wording(terms, read_examples(OUT / "ingest/train.parquet"))
    titles = placed_titles(tree, products, params.seed)
    clicks = placed_clicks(tree, products, sorted(OUT.glob("ingest/logs/*.parquet")))
    # The last titles are of categories that have others, so holding them out leaves no category empty.
    kept = len(titles) - min(len(titles) // 5, MOST_HELD_OUT)
    named = [term.value for term in terms if term.label == PRODUCT]
    texts = (placed.text for placed in chain(clicks, titles))
    vectors = learn_vectors(params.catalog.encoder, tree, wording, named, texts, [title[:2] for title in titles[:kept]])
    classifier = learn_classifier(tree, wording, terms, titles, clicks, vectors)
    if len(titles) - kept >= LEAST_TITLES:
        trial = learn_classifier(tree, wording, terms, titles[:kept], clicks, vectors)
        # Shoppers ask for what is listed, but in words of their own: between a title that was seen and one that wasn't.
        tried = titles[kept:] + random.Random(params.seed).sample(titles[:kept], len(titles) - kept)
        classifier.sharpness = fit_sharpness(trial, tried, Lexicon.load(OUT / "match"), params.seed)
    classifier.save(out)


if __name__ == "__main__":
    run(categorize)
