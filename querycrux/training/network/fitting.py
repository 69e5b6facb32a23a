"""Training the attention model on the pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn

from querycrux.attention.network import CENTRAL, FIRST_ROLE, VALID, kinds_of
from querycrux.base.examples import OWN, STARTER
from querycrux.base.kernels import ABSENT, Ints
from querycrux.base.roles import PRODUCT, ROLES
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import listed_ends
from querycrux.training.network.attention import AttentionModel
from querycrux.training.network.bilstm import TrainingTexts, WordVectors
from querycrux.training.params import TrainIntent

OWN_READINGS = 3  # for each reading of a starter's row, so that the shop's way of labelling prevails


class Minibatch(NamedTuple):
    """Queries of one length. Candidate 0 of each is "no product", and `present` marks what isn't padding."""

    features: Tensor
    first: Tensor
    after: Tensor
    kinds: Tensor
    present: Tensor
    roles: Tensor
    centrals: Tensor
    tags: Tensor


def train_attention(
    pairs: pa.Table, columns: Columns, labels: Sequence[str], words: WordVectors, params: TrainIntent, seed: int
) -> AttentionModel:
    pairs, corpus = pairs.combine_chunks(), TrainingTexts(pairs["text"].to_pylist(), columns, words, params, seed)
    model = AttentionModel(corpus.keys, corpus.vectors, len(labels), params)

    def losses(rows: Ints, size: int) -> Iterator[tuple[Tensor, int]]:
        for minibatch in _minibatches(corpus, rows, pairs["candidates"].take(rows).combine_chunks(), labels, size):
            yield _loss(model, minibatch, labels.index(PRODUCT)), minibatch.tags.numel()

    sources, swapped = pairs["source"].to_numpy(), pairs["swapped"].to_numpy()
    favoured = (sources == OWN) & ~swapped & (sources == STARTER).any()
    corpus.fit(model, losses, corpus.readings(sources, swapped) * np.where(favoured, OWN_READINGS, 1))
    return model


def _minibatches(
    corpus: TrainingTexts, rows: Ints, candidates: pa.ListArray, labels: Sequence[str], size: int
) -> Iterator[Minibatch]:
    (batch, features), lexicon = corpus.read(rows), corpus.columns.lexicon
    starts, texts = candidates.offsets.to_numpy(), candidates.value_parent_indices().to_numpy()
    first, after, label_ids, roles, centrals = (column.to_numpy() for column in candidates.flatten().flatten())
    offsets = batch.tokens.bounds[texts]
    spans = np.stack([texts, offsets + first, offsets + after, label_ids], 1)
    kinds = kinds_of(spans, listed_ends(batch.matches, lexicon.masks, lexicon.bits(labels), len(features)))[:, -1]
    tags = np.zeros(len(features), np.int64)
    for (_, start, end, label), role in zip(spans[roles >= 0].tolist(), roles[roles >= 0].tolist(), strict=True):
        tags[start:end] = 2 + 2 * (label * len(ROLES) + role)
        tags[start] -= 1
    # One more candidate at the end of each column stands for "no product" and for padding.
    columns = [np.append(column, fill) for column, fill in ((first, 0), (after, 0), (kinds, 0), (roles, ABSENT))]
    centrals = np.append(centrals, np.float32(0))
    for group, tokens in corpus.groups(batch.tokens.bounds, size):
        counts = (starts[group + 1] - starts[group])[:, None]
        slots = np.arange(-1, counts.max())
        at = np.where((slots >= 0) & (slots < counts), starts[group, None] + slots, -1)
        opening, closing, kind, role = (column[at].astype(np.int64) for column in columns)
        parts = features[tokens], opening, np.where(at < 0, tokens.shape[1], closing), kind, at >= 0, role, centrals[at]
        yield Minibatch(*map(torch.from_numpy, (*parts, tags[tokens])))


def _loss(model: AttentionModel, minibatch: Minibatch, product: int) -> Tensor:
    logits, tags = model(minibatch.features, minibatch.first, minibatch.after, minibatch.kinds)
    competing = (minibatch.kinds - 1) // 2 == product
    competing[:, 0] = True
    shares = minibatch.centrals.clone()
    shares[:, 0] = (1 - shares.sum(1)).clamp(min=0)
    central = -(shares * logits[..., CENTRAL].masked_fill(~competing, -1e4).log_softmax(1)).sum()
    is_span = (minibatch.roles >= 0).float()
    valid = nn.functional.binary_cross_entropy_with_logits(
        logits[..., VALID], is_span, minibatch.present.float(), reduction="sum"
    )
    role, tag = (
        nn.functional.cross_entropy(found.flatten(0, 1), gold.flatten(), ignore_index=ABSENT, reduction="sum")
        for found, gold in ((logits[..., FIRST_ROLE:], minibatch.roles), (tags, minibatch.tags))
    )
    return central + 0.3 * valid + 0.4 * role + 0.2 * tag
