"""Training the attention model on the pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn

from querycrux.attention.judge import CENTRAL, FIRST_ROLE, LONGEST, VALID, describe_candidates
from querycrux.base.examples import OWN, STARTER
from querycrux.base.kernels import ABSENT, Ints
from querycrux.base.roles import PRODUCT, ROLES
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import listed_ends
from querycrux.training.network.attention import AttentionModel
from querycrux.training.network.bilstm import Embeddings
from querycrux.training.network.texts import TrainingTexts, WordVectors
from querycrux.training.params import TrainIntent

OWN_READINGS = 3  # for each reading of a starter's row, so that the shop's way of labelling prevails


class Minibatch(NamedTuple):
    """Queries of one length: the network's inputs, then what it should say of each candidate and each token."""

    features: Tensor
    candidates: list[Tensor]
    texts: Tensor  # the text that each is of
    roles: Tensor  # ABSENT where the candidate is no span
    centrals: Tensor  # its share of being the wanted product
    tags: Tensor


def train_attention(
    pairs: pa.Table, columns: Columns, labels: Sequence[str], words: WordVectors, params: TrainIntent, seed: int
) -> tuple[AttentionModel, Embeddings]:
    pairs, corpus = pairs.combine_chunks(), TrainingTexts(pairs["text"].to_pylist(), columns, words, params, seed)
    model = AttentionModel(params.dimensions, params.units, len(labels), params.dropout, params.attention)
    # Tagging each token is a side task. It gives the BiLSTM far more to learn from, and is never served.
    tagger = nn.Linear(2 * params.units, 1 + 2 * len(labels) * len(ROLES))

    def losses(rows: Ints, size: int) -> Iterator[tuple[Tensor, int]]:
        for minibatch in _minibatches(corpus, rows, pairs["candidates"].take(rows).combine_chunks(), labels, size):
            states = model.encoder.states(corpus.embeddings(minibatch.features))
            logits, _ = model.judge(states, *minibatch.candidates)
            yield _loss(logits, tagger(states), minibatch, labels.index(PRODUCT)), minibatch.tags.numel()

    sources, swapped = pairs["source"].to_numpy(), pairs["swapped"].to_numpy()
    favoured = (sources == OWN) & ~swapped & (sources == STARTER).any()
    readings = corpus.readings(sources, swapped) * np.where(favoured, OWN_READINGS, 1)
    corpus.fit(nn.ModuleList([model, tagger]), losses, readings)
    return model, corpus.embeddings


def _minibatches(
    corpus: TrainingTexts, rows: Ints, candidates: pa.ListArray, labels: Sequence[str], size: int
) -> Iterator[Minibatch]:
    (batch, features), lexicon = corpus.read(rows), corpus.columns.lexicon
    starts, texts = candidates.offsets.to_numpy().astype(np.int64), candidates.value_parent_indices().to_numpy()
    first, after, label_ids, roles, centrals = (column.to_numpy() for column in candidates.flatten().flatten())
    bounds, listed = batch.tokens.bounds, listed_ends(batch.matches, lexicon.masks, lexicon.bits(labels), len(features))
    spans = np.stack([texts, bounds[texts] + first, bounds[texts] + after, label_ids], 1)
    tags = np.zeros(len(features), np.int64)
    for (_, start, end, label), role in zip(spans[roles >= 0].tolist(), roles[roles >= 0].tolist(), strict=True):
        tags[start:end] = 2 + 2 * (label * len(ROLES) + role)
        tags[start] -= 1
    # After the spans comes each text's "no product", which has what they leave of being central.
    roles = np.append(roles, np.full(len(rows), ABSENT))
    centrals = np.append(centrals, (1 - np.bincount(texts, centrals, len(rows))).clip(0)).astype(np.float32)
    texts = np.append(texts, np.arange(len(rows)))
    for group, tokens in corpus.groups(bounds, size):
        at, *described = describe_candidates(bounds, group, spans, starts, listed)
        inputs, members = torch.from_numpy(features[tokens]), group.searchsorted(texts[at])
        targets = map(torch.from_numpy, (members, roles[at], centrals[at], tags[tokens]))
        yield Minibatch(inputs, list(map(torch.from_numpy, described)), *targets)


def _loss(logits: Tensor, tags: Tensor, minibatch: Minibatch, product: int) -> Tensor:
    text, kind = minibatch.texts, minibatch.candidates[1] // (LONGEST + 1)
    is_none = kind == 0
    competing = is_none | ((kind - 1) // 2 == product)
    scores = logits[competing, CENTRAL].clamp(-40, 40)
    totals = torch.zeros(tags.shape[1]).index_add(0, text[competing], scores.exp())
    central = -minibatch.centrals[competing] @ (scores - totals.log()[text[competing]])
    valid = nn.functional.binary_cross_entropy_with_logits(
        logits[:, VALID], (minibatch.roles >= 0).float(), (~is_none).float(), reduction="sum"
    )
    role, tag = (
        nn.functional.cross_entropy(found, gold.flatten(), ignore_index=ABSENT, reduction="sum")
        for found, gold in ((logits[:, FIRST_ROLE:], minibatch.roles), (tags.flatten(0, 1), minibatch.tags))
    )
    return central + 0.3 * valid + 0.7 * role + 0.2 * tag
