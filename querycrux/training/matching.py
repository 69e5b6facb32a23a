"""The training sample of the logs, with the labels that the lexicon and the clicks give it."""

from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa

from querycrux.batching import batched
from querycrux.examples import LOG, Example, Mark
from querycrux.lexicon.terms import Lexicon
from querycrux.roles import OTHER, PRODUCT, WANTED
from querycrux.text.normalize import squeeze
from querycrux.training.params import Match
from querycrux.training.sampling import lot

ClickMap = dict[tuple[str, ...], str]
LEAST_CLICKS, LEAST_AGREEMENT = 3, 0.7


def sample_logs(logs: pa.Table, params: Match) -> pa.Table:
    """Drawn without replacement, by traffic and recency. Any prefix of the result is a fair sample too."""
    days = logs["day"].to_numpy()
    ages = np.where(days > 0, days.max(initial=0) - days, 0)
    log_weights = 0.5 * np.log(logs["count"].to_numpy()) - np.log(2) * ages / params.half_life_days
    texts = (text for batch in logs.select(["text"]).to_batches(50_000) for text in batch[0].to_pylist())
    lots = np.fromiter((lot(text, "sample") for text in texts), float, len(logs))
    return logs.take(np.argsort(np.log(-np.log(lots)) - log_weights, kind="stable")[: params.sample])


def tag_logs(texts: list[str], lexicon: Lexicon, click_map: ClickMap) -> list[Example]:
    """A product is marked as wanted where it is the only one, or where the clicks say so."""
    examples = []
    for batch in batched(texts, 10_000):
        for text, cover in zip(batch, lexicon.tag(batch), strict=True):
            products = _products(text, cover, lexicon)
            names = tuple(sorted(set(products.values())))
            wanted = names[0] if len(names) == 1 else click_map.get(names)
            marks = tuple(
                Mark(start, end, label, WANTED if products.get(start, wanted) == wanted else OTHER)
                for start, end, label in cover
            )
            examples.append(Example(text, marks, LOG))
    return examples


def split_clicks(clicks: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The clicks to learn from, and those of a tenth of the queries, which the gate checks candidates against."""
    held_out = np.array([lot(text, "clicks") < 0.1 for text in clicks["text"].to_pylist()], bool)
    return clicks.filter(~held_out), clicks.filter(held_out).sort_by([("count", "descending")])


def map_clicks(clicks: pa.Table, lexicon: Lexicon) -> ClickMap:
    """From a query's several products to the one that people go on to click."""
    votes: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for batch in clicks.select(["text", "click", "count"]).to_batches(10_000):
        texts, titles, counts = batch.to_pydict().values()
        for text, cover, title, title_cover, count in zip(
            texts, lexicon.tag(texts), titles, lexicon.tag(titles), counts, strict=True
        ):
            names = set(_products(text, cover, lexicon).values())
            clicked = [name for name in _products(title, title_cover, lexicon).values() if name in names]
            # A title that names two of them, like "strap for watch", doesn't say which it is.
            if len(names) > 1 and (len(set(clicked)) == 1 or (clicked and ">" in title)):
                votes[tuple(sorted(names))][clicked[-1]] += count
    return {
        names: best
        for names, tally in votes.items()
        for best, count in tally.most_common(1)
        if count >= max(LEAST_CLICKS, LEAST_AGREEMENT * tally.total())
    }


def _products(text: str, cover: list[tuple[int, int, str]], lexicon: Lexicon) -> dict[int, str]:
    """The canonical value of each product, by where it starts."""
    names = {start: squeeze(text[start:end]) for start, end, label in cover if label == PRODUCT}
    return {start: lexicon.meanings[PRODUCT].get(name, (name,))[0] for start, name in names.items()}
