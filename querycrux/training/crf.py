"""Training the CRF with sklearn-crfsuite, on the same keys that serving computes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product

import numpy as np
from sklearn_crfsuite import CRF
from tqdm import tqdm

from querycrux.batching import batched
from querycrux.examples import LOG, Example
from querycrux.kernels import Ints
from querycrux.tagging.crf import Crf
from querycrux.tagging.features import Columns, Features
from querycrux.text.tokens import Tokens
from querycrux.training.alignment import token_spans
from querycrux.training.params import TrainCrf

FORBIDDEN = -30.0
_PLACES = {"bio": "BBII", "bioes": "SBIE"}  # the tag of a span's only, first, inner and last token


def within_budget(rows: Sequence[Example], log_tokens: int) -> list[Example]:
    """Every labelled row, and the first log rows."""
    logs = [row for row in rows if row.source == LOG]
    spent = accumulate(len(row.text.split()) if row.text.isascii() else len(row.text) for row in logs)
    return [row for row in rows if row.source != LOG] + logs[: sum(total <= log_tokens for total in spent)]


def hide_words(keys: Ints, features: Features, share: float, chance: np.random.Generator) -> None:
    """Treat a share of the tokens as never seen, so that context and word classes have to be learned."""
    keys[np.ix_(chance.random(len(keys)) < share, features.reading("token", "word"))] = 0


def attributes(bounds: Ints, keys: Ints) -> Iterator[list[list[str]]]:
    """CRFsuite wants a name for each feature, so it is given the key written out."""
    distinct, positions = np.unique(keys, return_inverse=True)
    names = np.array([format(key, "x") if key else "" for key in distinct.tolist()], object)
    tokens = [list(filter(None, token)) for token in names[positions.reshape(keys.shape)].tolist()]
    return (tokens[first:after] for first, after in pairwise(bounds.tolist()))


def fit(rows: Sequence[Example], columns: Columns, labels: Sequence[str], params: TrainCrf, seed: int) -> CRF:
    features, chance = Features(params.features, columns), np.random.default_rng(seed)
    batches = list(batched((row for row in rows if row.text.strip()), 2000))

    def inputs() -> Iterator[list[list[str]]]:
        for rows in tqdm(batches, "CRF features", mininterval=5):
            batch = columns([row.text for row in rows], params.hidden_terms, int(chance.integers(2**32)))
            keys = features(batch)
            hide_words(keys, features, params.hidden_words, chance)
            yield from attributes(batch.tokens.bounds, keys)
        print(f"fitting the CRF to {sum(map(len, batches)):,} rows", flush=True)

    def outputs() -> Iterator[list[str]]:
        for rows in batches:
            yield from _tags(columns.tokenize([row.text for row in rows]), rows, labels, params.scheme)

    penalties = {"c1": params.c1} if params.algorithm == "lbfgs" else {}
    crf = CRF(
        params.algorithm, c2=params.c2, max_iterations=params.iterations, all_possible_transitions=True, **penalties
    )
    return crf.fit(inputs(), outputs())


def _tags(tokens: Tokens, rows: Sequence[Example], labels: Sequence[str], scheme: str) -> Iterator[list[str]]:
    # Tags name a label by its position, so any label will do, whatever its script.
    alone, begin, inside, last = _PLACES[scheme]
    tags = ["O"] * len(tokens.table)
    for _, first, after, label in token_spans(tokens, [row.marks for row in rows], labels).tolist():
        places = alone if after - first == 1 else begin + inside * (after - first - 2) + last
        if after > first and set(tags[first:after]) == {"O"}:
            tags[first:after] = [f"{place}{label}" for place in places]
    return (tags[first:after] for first, after in pairwise(tokens.bounds.tolist()))


def tag_names(labels: Sequence[str], scheme: str) -> list[str]:
    return ["O", *dict.fromkeys(f"{place}{label}" for label in range(len(labels)) for place in _PLACES[scheme])]


def export(fitted: CRF, labels: Sequence[str], scheme: str) -> Crf:
    tags = {name: position for position, name in enumerate(tag_names(labels, scheme))}
    transitions = np.full((len(tags), len(tags)), FORBIDDEN, np.float32)
    for pair in product(fitted.classes_, repeat=2):
        transitions[tags[pair[0]], tags[pair[1]]] = fitted.transition_features_.get(pair, 0)
    states = fitted.state_features_
    rows = {name: position for position, name in enumerate(dict.fromkeys(name for name, _ in states))}
    weights = np.zeros((len(rows), len(tags)), np.float32)
    for (name, tag), weight in states.items():
        weights[rows[name], tags[tag]] = weight
    span_tags = np.array([[tags[f"{place}{label}"] for place in _PLACES[scheme]] for label in range(len(labels))])
    unseen = np.array([0 if tag in fitted.classes_ else FORBIDDEN for tag in tags], np.float32)
    return Crf(labels, np.array([int(name, 16) for name in rows], np.int64), weights, unseen, transitions, span_tags)
