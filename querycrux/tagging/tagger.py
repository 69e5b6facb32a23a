"""The CRF with its features: from normalised texts to proposed spans."""

from collections.abc import Sequence
from typing import NamedTuple

from querycrux.kernels import Floats, Ints
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import Crf, listed_ends
from querycrux.tagging.encoder import Encoder
from querycrux.tagging.features import Batch, Features

CONTEXT_FILE = "context.npz"


class Context(NamedTuple):
    """A BiLSTM whose scores for the tags are added to the CRF's."""

    encoder: Encoder
    features: Features


class Proposals(NamedTuple):
    batch: Batch
    listed: Ints  # `listed_ends` of the lexicon's matches
    spans: Ints
    probabilities: Floats


class Tagger:
    def __init__(self, columns: Columns, crf: Crf, declared: Sequence[str], context: Context | None = None) -> None:
        self.columns, self.crf, self.features = columns, crf, Features(declared, columns.names)
        self.context, self._bits = context, columns.lexicon.bits(crf.labels)

    def propose(self, normalized: Sequence[str], hidden_terms: float = 0.0, seed: int = 0) -> Proposals:
        batch = self.columns(normalized, hidden_terms, seed)
        listed = listed_ends(batch.matches, self.columns.lexicon.masks, self._bits, len(batch.columns))
        bounds, scores = batch.tokens.bounds, self.crf.scores(self.features(batch))
        if self.context and len(scores):
            scores += self.context.encoder(bounds, self.context.features(batch))
        return Proposals(batch, listed, *self.crf.propose(bounds, scores, listed))
