"""Pairs of a query and a candidate span, with what the attention model should say of each.

The wanted product is the positive. The negatives are the query's other products, and the near misses
that the CRF and the lexicon propose.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from querycrux.base.batching import batched
from querycrux.base.examples import Example, Mark
from querycrux.base.kernels import ABSENT
from querycrux.base.roles import ROLES
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT
from querycrux.tagging.tagger import Tagger
from querycrux.training.data.alignment import span_ids, token_spans

# The CRF has learned these rows by heart. Blurred, it proposes the kind of error that it makes on new ones.
BLUR = 0.7
HIDDEN_TERMS = 0.1
_COLUMNS = {"first": pa.int16(), "after": pa.int16(), "label": pa.int16(), "role": pa.int8(), "central": pa.float32()}
PAIRS = pa.schema(
    {"text": pa.string(), "source": pa.string(), "swapped": pa.bool_(), "candidates": pa.list_(pa.struct(_COLUMNS))}
)


def build_pairs(rows: Sequence[Example], tagger: Tagger, declared: Sequence[str], seed: int) -> pa.Table:
    """A row a query. A candidate's role is -1 if it is no span at all; `central` is its share of being wanted."""
    proposer = Tagger(tagger.columns, tagger.crf.scaled(BLUR), declared)
    batches = tqdm(list(batched(rows, 5000)), "pairs", mininterval=5)
    return pa.concat_tables(
        [PAIRS.empty_table(), *(_pairs(batch, proposer, seed + at) for at, batch in enumerate(batches))]
    )


def _beliefs(row: Example) -> Sequence[Mark]:
    if row.beliefs is not None:
        return row.beliefs
    return [mark._replace(score=1 / len(row.centrals)) for mark in row.centrals]


def _pairs(rows: Sequence[Example], tagger: Tagger, seed: int) -> pa.Table:
    proposals = tagger.propose([row.text for row in rows], HIDDEN_TERMS, seed)
    tokens, beliefs = proposals.batch.tokens, list(map(_beliefs, rows))
    marked = token_spans(tokens, [row.marks for row in rows], tagger.crf.labels)
    believed = token_spans(tokens, beliefs, tagger.crf.labels)
    everything = np.concatenate([marked, believed, proposals.spans])
    _, kept, positions = np.unique(span_ids(everything), return_index=True, return_inverse=True)
    spans, roles, centrals = everything[kept], np.full(len(kept), ABSENT), np.zeros(len(kept))
    roles[positions[: len(marked)]] = [ROLES.index(mark.role) for row in rows for mark in row.marks]
    centrals[positions[len(marked) :][: len(believed)]] = [mark.score for row in beliefs for mark in row]
    real = spans[:, AFTER] > spans[:, FIRST]
    spans, offsets = spans[real], tokens.bounds[spans[real, TEXT]]
    columns = spans[:, FIRST] - offsets, spans[:, AFTER] - offsets, spans[:, LABEL], roles[real], centrals[real]
    flat = pa.StructArray.from_arrays(list(map(pa.array, columns, _COLUMNS.values())), list(_COLUMNS))
    candidates = pa.ListArray.from_arrays(spans[:, TEXT].searchsorted(np.arange(len(rows) + 1)), flat)
    return pa.table([*([getattr(row, name) for row in rows] for name in PAIRS.names[:-1]), candidates], schema=PAIRS)
