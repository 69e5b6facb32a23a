"""The CRF with its features: from normalised texts to proposed spans."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from querycrux.base.kernels import Floats, Ints
from querycrux.catalog.terms import Lexicon
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import CRF_FILE, TEXT, Crf, listed_ends
from querycrux.tagging.features import Features, TokenBatch
from querycrux.tagging.network import Network

CONTEXT = "context"  # the name of its files
# Each span of a shop's text is judged against all of its tokens, so the longer the text, the fewer it may have.
MOST_PAIRS, LEAST_SPANS, MOST_SPANS = 8000, 32, 128


class Context(NamedTuple):
    """A BiLSTM whose scores for the tags are added to the CRF's."""

    network: Network
    features: Features


class Proposals(NamedTuple):
    batch: TokenBatch
    listed: Ints  # `listed_ends` of the lexicon's matches
    spans: Ints
    probabilities: Floats

    def capped(self) -> "Proposals":
        """Each text's likeliest spans, if any has too many."""
        texts = self.spans[:, TEXT]
        if len(texts) <= LEAST_SPANS or not (texts[LEAST_SPANS:] == texts[:-LEAST_SPANS]).any():
            return self
        most = (MOST_PAIRS // np.diff(self.batch.tokens.bounds)[texts]).clip(LEAST_SPANS, MOST_SPANS)
        order = np.lexsort((-self.probabilities, texts))
        kept = np.sort(order[np.arange(len(texts)) - texts.searchsorted(texts) < most])
        return self._replace(spans=self.spans[kept], probabilities=self.probabilities[kept])


class Tagger:
    def __init__(self, columns: Columns, crf: Crf, declared: Sequence[str], context: Context | None = None) -> None:
        self.columns, self.crf, self.features = columns, crf, Features(declared, columns.names)
        self.context, self._bits = context, columns.lexicon.bits(crf.labels)

    @classmethod
    def load(cls, folder: Path, features: Mapping[str, list[str]], lexicon: Lexicon) -> "Tagger":
        """From a model's folder. `features` has the templates of each of its networks, which share the columns."""
        columns, context = Columns.load(list(chain(*features.values())), lexicon, folder, folder), None
        if features["context"]:
            context = Context(Network(folder, CONTEXT), Features(features["context"], columns.names))
        return cls(columns, Crf.load(folder / CRF_FILE), features["crf"], context)

    def propose(self, normalized: Sequence[str], term_dropout: float = 0.0, seed: int = 0) -> Proposals:
        batch = self.columns(normalized, term_dropout, seed)
        listed = listed_ends(batch.matches, self.columns.lexicon.masks, self._bits, len(batch.columns))
        bounds, scores = batch.tokens.bounds, self.crf.scores(self.features(batch))
        if self.context and len(scores):
            scores += self.context.network.token_scores(bounds, self.context.features(batch), scores.shape[1])
        return Proposals(batch, listed, *self.crf.propose(bounds, scores, listed))
