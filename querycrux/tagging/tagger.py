"""The CRF with its features: from normalised texts to proposed spans."""

from collections.abc import Sequence
from typing import NamedTuple

from querycrux.kernels import Floats, Ints
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import Crf, listed_ends
from querycrux.tagging.features import Batch, Features


class Proposals(NamedTuple):
    batch: Batch
    listed: Ints  # `listed_ends` of the lexicon's matches
    spans: Ints
    probabilities: Floats


class Tagger:
    def __init__(self, columns: Columns, crf: Crf, declared: Sequence[str]) -> None:
        self.columns, self.crf, self.features = columns, crf, Features(declared, columns.names)
        self._bits = columns.lexicon.bits(crf.labels)

    def propose(self, normalized: Sequence[str], hidden_terms: float = 0.0, seed: int = 0) -> Proposals:
        batch = self.columns(normalized, hidden_terms, seed)
        listed = listed_ends(batch.matches, self.columns.lexicon.masks, self._bits, len(batch.columns))
        return Proposals(batch, listed, *self.crf.propose(batch.tokens.bounds, self.features(batch), listed))
