"""Training the attention model on the pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from tqdm import tqdm

from querycrux.examples import LOG
from querycrux.intent.network import CENTRAL, FIRST_ROLE, VALID, kinds_of
from querycrux.kernels import ABSENT, Ints, find_keys, index_keys, key_of
from querycrux.roles import PRODUCT, ROLES
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import listed_ends
from querycrux.tagging.features import Features, plain_key
from querycrux.training.attention import AttentionModel
from querycrux.training.crf import hide_words
from querycrux.training.params import TrainIntent

MOST_FEATURES, MOST_WORDS = 100_000, 40_000
STRETCH = 20_000  # queries that are encoded, and grouped by length, together
LEAST_STEPS, MOST_BATCH_TOKENS = 1500, 2000


class Lesson(NamedTuple):
    """Queries of one length. Candidate 0 of each is "no product", and `present` marks what isn't padding."""

    features: Tensor
    first: Tensor
    after: Tensor
    kinds: Tensor
    present: Tensor
    roles: Tensor
    centrals: Tensor
    tags: Tensor


class Trainer:
    def __init__(
        self, pairs: pa.Table, columns: Columns, labels: Sequence[str], params: TrainIntent, seed: int
    ) -> None:
        self.pairs, self.columns, self.labels, self.params = pairs.combine_chunks(), columns, labels, params
        self.features, self.chance = Features(params.features, columns.names), np.random.default_rng(seed)
        torch.manual_seed(seed)

    def train(self, words: Sequence[str], vectors: np.ndarray) -> AttentionModel:
        keys, pretrained, lengths = self._inventory(words[:MOST_WORDS], vectors[:MOST_WORDS])
        model = AttentionModel(keys, pretrained, len(self.labels), self.params)
        dense = [weight for name, weight in model.named_parameters() if name != "embeddings.weight"]
        optimizers = [
            torch.optim.AdamW(dense, weight_decay=0.05, fused=True),
            torch.optim.SparseAdam([model.embeddings.weight]),
        ]
        order = self._order()
        total = int(lengths[order].sum())
        size = int(np.clip(total / LEAST_STEPS, 100, MOST_BATCH_TOKENS))
        index = index_keys(keys)
        with tqdm(desc="attention model", total=total, unit=" tokens", unit_scale=True, mininterval=5) as progress:
            for start in range(0, len(order), STRETCH):
                for lesson in self._lessons(self.pairs.take(order[start : start + STRETCH]), index, len(keys), size):
                    (self._loss(model, lesson) / size).backward()
                    nn.utils.clip_grad_norm_(dense, 1.0)
                    progress.update(lesson.tags.numel())
                    done = progress.n / total
                    for optimizer in optimizers:
                        optimizer.param_groups[0]["lr"] = self.params.learning_rate * min(
                            30 * done, 1, 1.5 * (1 - done)
                        )
                        optimizer.step()
                        optimizer.zero_grad()
        return model.eval()

    def _order(self) -> Ints:
        """Real rows come round once an epoch. Each swapped row is read once."""
        sources = self.pairs["source"].to_numpy()
        times = np.select(
            [self.pairs["swapped"].to_numpy(), sources == LOG], [1, self.params.log_epochs], self.params.epochs
        )
        return self.chance.permutation(np.repeat(np.arange(len(sources)), times))

    def _inventory(self, words: Sequence[str], vectors: np.ndarray) -> tuple[Ints, np.ndarray, Ints]:
        """The keys that get an embedding, their word2vec vectors, and each query's length."""
        counts: np.ndarray = np.zeros(1)
        keys, lengths = np.zeros(1, np.int64), []
        for rows in self.pairs.to_batches(STRETCH):
            batch = self.columns(rows["text"].to_pylist())
            lengths.append(np.diff(batch.tokens.bounds))
            seen = pa.array(self.features(batch).ravel()).value_counts()
            keys, positions = np.unique(np.concatenate([keys, seen.field(0)]), return_inverse=True)
            counts = np.bincount(positions, np.concatenate([counts, seen.field(1)]))
        commonest = np.argsort(-counts, kind="stable")[:MOST_FEATURES]
        commonest = commonest[(counts[commonest] > 1) & (keys[commonest] != 0)]
        rows = {plain_key("word", at + 1): at for at in range(len(words))}
        seen_keys = set(keys.tolist())
        rows |= {key: at for at, word in enumerate(words) if (key := plain_key("token", key_of(word))) in seen_keys}
        chosen = np.array(list(dict.fromkeys([*rows, *keys[commonest].tolist()])), np.int64)
        pretrained = np.zeros((len(chosen), vectors.shape[1]), np.float32)
        pretrained[: len(rows)] = vectors[list(rows.values())]
        return chosen, pretrained, np.concatenate(lengths)

    def _lessons(self, rows: pa.Table, index: Ints, no_feature: int, size: int) -> Iterator[Lesson]:
        batch = self.columns(rows["text"].to_pylist(), self.params.hidden_terms, int(self.chance.integers(2**32)))
        keys, bounds = self.features(batch), batch.tokens.bounds
        hide_words(keys, self.features, self.params.hidden_words, self.chance)
        keys *= self.chance.random(keys.shape, np.float32) >= self.params.hidden_features
        features = find_keys(index, keys)
        features[features == ABSENT] = no_feature
        candidates = rows["candidates"].combine_chunks()
        starts, texts = candidates.offsets.to_numpy(), candidates.value_parent_indices().to_numpy()
        first, after, labels, roles, centrals = (column.to_numpy() for column in candidates.flatten().flatten())
        spans = np.stack([texts, bounds[texts] + first, bounds[texts] + after, labels], 1)
        lexicon = self.columns.lexicon
        kinds = kinds_of(spans, listed_ends(batch.matches, lexicon.masks, lexicon.bits(self.labels), len(keys)))[:, -1]
        tags = np.zeros(len(keys), np.int64)
        for (_, start, end, label), role in zip(spans[roles >= 0].tolist(), roles[roles >= 0].tolist(), strict=True):
            tags[start:end] = 2 + 2 * (label * len(ROLES) + role)
            tags[start] -= 1
        # One more candidate at the end of each column stands for "no product" and for padding.
        columns = [np.append(column, fill) for column, fill in ((first, 0), (after, 0), (kinds, 0), (roles, ABSENT))]
        centrals = np.append(centrals, np.float32(0))
        for length, group in self._groups(np.diff(bounds), size):
            tokens = bounds[group, None] + np.arange(length)
            counts = (starts[group + 1] - starts[group])[:, None]
            slots = np.arange(-1, counts.max())
            at = np.where((slots >= 0) & (slots < counts), starts[group, None] + slots, -1)
            opening, closing, kind, role = (column[at].astype(np.int64) for column in columns)
            parts = features[tokens], opening, np.where(at < 0, length, closing), kind, at >= 0, role, centrals[at]
            yield Lesson(*map(torch.from_numpy, (*parts, tags[tokens])))

    def _groups(self, lengths: Ints, size: int) -> list[tuple[int, Ints]]:
        """Batches need no padding if their queries are of one length."""
        groups = []
        for length in np.unique(lengths[lengths > 0]).tolist():
            same = np.flatnonzero(lengths == length)
            groups += [
                (length, group) for group in np.array_split(same, min(len(same), 1 + len(same) * length // size))
            ]
        return [groups[at] for at in self.chance.permutation(len(groups))]

    def _loss(self, model: AttentionModel, lesson: Lesson) -> Tensor:
        logits, tags = model(lesson.features, lesson.first, lesson.after, lesson.kinds)
        competing = (lesson.kinds - 1) // 2 == self.labels.index(PRODUCT)
        competing[:, 0] = True
        shares = lesson.centrals.clone()
        shares[:, 0] = (1 - shares.sum(1)).clamp(min=0)
        central = -(shares * logits[..., CENTRAL].masked_fill(~competing, -1e4).log_softmax(1)).sum()
        is_span = (lesson.roles >= 0).float()
        valid = nn.functional.binary_cross_entropy_with_logits(
            logits[..., VALID], is_span, lesson.present.float(), reduction="sum"
        )
        role, tag = (
            nn.functional.cross_entropy(found.flatten(0, 1), gold.flatten(), ignore_index=ABSENT, reduction="sum")
            for found, gold in ((logits[..., FIRST_ROLE:], lesson.roles), (tags, lesson.tags))
        )
        return central + 0.3 * valid + 0.4 * role + 0.2 * tag
