"""Training a CRF with sklearn-crfsuite, on the same keys that serving computes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from sklearn_crfsuite import CRF
from tqdm import tqdm

from querycrux.base.batching import batched
from querycrux.base.examples import Example, Mark
from querycrux.base.kernels import Ints, index_keys
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import Crf, likeliest, pooled
from querycrux.tagging.features import Features
from querycrux.tagging.tagger import Tagger
from querycrux.text.tokens import END, START, Tokens
from querycrux.training.data.alignment import token_spans
from querycrux.training.params import TrainCrf

FORBIDDEN = -30.0
OLD_COPY, NEW_COPY = "old", "new"  # prefixes of a feature's name, where it is one domain's own
# The tag of a span's only, first, inner and last token.
_PLACES = {"bio": "BBII", "bioes": "SBIE", "tokens": "SSSS"}

Attributes = list[list[str]]


def hide_words(keys: Ints, features: Features, share: float, chance: np.random.Generator) -> None:
    """Treat a share of the tokens as never seen, so that context and word classes have to be learned."""
    hidden = features.reading("token", "word", "chunk:value", "chunk:lower")
    keys[np.flatnonzero(chance.random(len(keys)) < share)[:, None], hidden] = 0


def attributes(bounds: Ints, keys: Ints) -> Iterator[Attributes]:
    """CRFsuite wants a name for each feature, so it is given the key written out."""
    distinct, positions = np.unique(keys, return_inverse=True)
    names = np.array([format(key, "x") if key else "" for key in distinct.tolist()], object)
    tokens = [list(filter(None, token)) for token in names[positions.reshape(keys.shape)].tolist()]
    return (tokens[first:after] for first, after in pairwise(bounds.tolist()))


@dataclass(frozen=True)
class CrfTrainer:
    columns: Columns
    labels: Sequence[str]
    params: TrainCrf
    seed: int

    def train(
        self,
        rows: Sequence[Example],
        copy_of: Callable[[Example], str] = lambda row: "",
        is_plain: Callable[[Example], bool] = lambda row: False,
    ) -> Crf:
        """A row with a `copy_of` gets its features again, under that prefix. A plain row gets only its words."""
        return self.export(self.fit(rows, copy_of, is_plain))

    def fit(
        self, rows: Sequence[Example], copy_of: Callable[[Example], str], is_plain: Callable[[Example], bool]
    ) -> CRF:
        params, chance = self.params, np.random.default_rng(self.seed)
        features = Features(params.features, self.columns.names)
        rich = [at for at, template in enumerate(features.templates) if any(name != "token" for name, _ in template)]
        batches = list(batched((row for row in rows if row.text.strip()), 2000))

        def inputs() -> Iterator[Attributes]:
            for rows in tqdm(batches, "CRF features", mininterval=5, delay=5):
                batch = self.columns([row.text for row in rows], params.hidden_terms, int(chance.integers(2**32)))
                keys, bounds = features(batch), batch.tokens.bounds
                hide_words(keys, features, params.hidden_words, chance)
                keys[np.flatnonzero(np.repeat(list(map(is_plain, rows)), np.diff(bounds)))[:, None], rich] = 0
                for copy, tokens in zip(map(copy_of, rows), attributes(bounds, keys), strict=True):
                    yield [names + [copy + name for name in names] for names in tokens] if copy else tokens
            print(f"fitting the CRF to {sum(map(len, batches)):,} rows", flush=True)

        outputs = (tags for rows in batches for tags in self.tags(self.columns.tokenize([r.text for r in rows]), rows))
        settings = {"c1": params.c1, "c2": params.c2} if params.algorithm == "lbfgs" else {"c2": params.c2}
        crf = CRF(params.algorithm, max_iterations=params.iterations, all_possible_transitions=True, **settings)
        return crf.fit(inputs(), outputs)

    def tags(self, tokens: Tokens, rows: Sequence[Example]) -> Iterator[list[str]]:
        # Tags name a label by its position, so any label will do, whatever its script.
        alone, begin, inside, last = list(_PLACES[self.params.scheme])
        tags = ["O"] * len(tokens.table)
        for _, first, after, label in token_spans(tokens, [row.marks for row in rows], self.labels).tolist():
            places = alone if after - first == 1 else begin + inside * (after - first - 2) + last
            if after > first and set(tags[first:after]) == {"O"}:
                tags[first:after] = [f"{place}{label}" for place in places]
        return (tags[first:after] for first, after in pairwise(tokens.bounds.tolist()))

    def span_tags(self) -> list[list[str]]:
        return [[f"{place}{label}" for place in _PLACES[self.params.scheme]] for label in range(len(self.labels))]

    def tag_names(self) -> list[str]:
        return ["O", *dict.fromkeys(tag for tags in self.span_tags() for tag in tags)]

    def export(self, fitted: CRF) -> Crf:
        """Queries are of the new domain, so its copies add to the shared weights, and the old one's are dropped."""
        tags = {name: position for position, name in enumerate(self.tag_names())}
        transitions = np.full((len(tags), len(tags)), FORBIDDEN, np.float32)
        for pair in product(fitted.classes_, repeat=2):
            transitions[tags[pair[0]], tags[pair[1]]] = fitted.transition_features_.get(pair, 0)
        states = [
            (int(name.removeprefix(NEW_COPY), 16), tags[tag], weight)
            for (name, tag), weight in fitted.state_features_.items()
            if not name.startswith(OLD_COPY)
        ]
        keys, features = np.unique(np.array([key for key, _, _ in states], np.int64), return_inverse=True)
        order = features.argsort(kind="stable")
        return Crf(
            {
                "labels": np.array(self.labels, str),
                "index": index_keys(keys),
                "starts": features[order].searchsorted(np.arange(len(keys) + 1)).astype(np.int32),
                "tags": np.array([tag for _, tag, _ in states], np.int16)[order],
                "weights": np.array([weight for _, _, weight in states], np.float32)[order],
                "bias": np.array([0 if tag in fitted.classes_ else FORBIDDEN for tag in tags], np.float32),
                "transitions": transitions,
                "span_tags": np.array([[tags[tag] for tag in names] for names in self.span_tags()]),
            }
        )

    def tag(self, crf: Crf, texts: Sequence[str], threshold: float) -> list[tuple[Mark, ...]]:
        batch, _, spans, probabilities = Tagger(self.columns, crf, self.params.features).propose(texts)
        table, marks = batch.tokens.table.tolist(), [[] for _ in texts]  # type: ignore[var-annotated]
        kept = likeliest(spans, pooled(spans, probabilities), threshold)
        for text, first, after, label in spans[kept].tolist():
            marks[text].append(Mark(table[first][START], table[after - 1][END], self.labels[label]))
        return list(map(tuple, marks))
