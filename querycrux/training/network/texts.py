"""What a network is trained on, and the loop that trains it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from tqdm import tqdm

from querycrux.base.batching import batched
from querycrux.base.examples import LOG
from querycrux.base.kernels import ABSENT, Ints, find_keys, index_keys, key_of
from querycrux.tagging.columns import Columns
from querycrux.tagging.features import Features, TokenBatch, plain_key
from querycrux.tagging.network import of_one_length
from querycrux.training.crf.trainer import hide_words
from querycrux.training.network.bilstm import Embeddings
from querycrux.training.params import Recurrent

MOST_FEATURES, MOST_WORDS = 100_000, 40_000
STRETCH = 20_000  # rows that are encoded, and grouped by length, together
LEAST_STEPS, MOST_BATCH_TOKENS = 1500, 2000

WordVectors = tuple[Sequence[str], np.ndarray]
Losses = Callable[[Ints, int], Iterable[tuple[Tensor, int]]]  # from rows and a batch size, each batch's loss and tokens


class TrainingTexts:
    """Training texts: the feature keys that get an embedding, and the batches that a model reads them in."""

    def __init__(
        self, texts: Sequence[str], columns: Columns, words: WordVectors, params: Recurrent, seed: int
    ) -> None:
        self.texts, self.columns, self.params = texts, columns, params
        self.features, self.chance = Features(params.features, columns.names), np.random.default_rng(seed)
        self.keys, vectors, self._lengths = self._inventory(words[0][:MOST_WORDS], words[1][:MOST_WORDS])
        self._index = index_keys(self.keys)
        torch.manual_seed(seed)
        self.embeddings = Embeddings(self.keys, vectors, params.dimensions)

    def _inventory(self, words: Sequence[str], vectors: np.ndarray) -> tuple[Ints, np.ndarray, Ints]:
        """The keys that get an embedding, their word2vec vectors, and each text's length."""
        counts: np.ndarray = np.zeros(1)
        keys, lengths = np.zeros(1, np.int64), []
        for batch in map(self.columns, batched(self.texts, STRETCH)):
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

    def read(self, rows: Ints) -> tuple[TokenBatch, Ints]:
        """These rows, and the embedding that each of their features names, with some hidden at random."""
        texts = [self.texts[row] for row in rows.tolist()]
        batch = self.columns(texts, self.params.hidden_terms, int(self.chance.integers(2**32)))
        keys = self.features(batch)
        hide_words(keys, self.features, self.params.hidden_words, self.chance)
        keys *= self.chance.random(keys.shape, np.float32) >= self.params.hidden_features
        positions = find_keys(self._index, keys)
        return batch, np.where(positions == ABSENT, len(self.keys), positions)

    def groups(self, bounds: Ints, size: int) -> list[tuple[Ints, Ints]]:
        """Each batch's texts, which are of one length, and their tokens by position and text."""
        groups, lengths = of_one_length(bounds, size), np.diff(bounds)
        shuffled = (groups[at] for at in self.chance.permutation(len(groups)))
        return [(texts, np.add.outer(np.arange(lengths[texts[0]]), bounds[texts])) for texts in shuffled]

    def readings(self, sources: np.ndarray, swapped: np.ndarray) -> Ints:
        """Real rows come round once an epoch. Each swapped row is read once."""
        return np.select([swapped, sources == LOG], [1, self.params.log_epochs], self.params.epochs)

    def fit(self, model: nn.Module, losses: Losses, readings: Ints) -> None:
        order = self.chance.permutation(np.repeat(np.arange(len(readings)), readings))
        total, done = int(self._lengths[order].sum()), 0
        size = int(np.clip(total / LEAST_STEPS, 100, MOST_BATCH_TOKENS))
        sparse, dense = [self.embeddings.table.weight], [*model.parameters(), self.embeddings.adapter.weight]
        optimizers = [torch.optim.AdamW(dense, weight_decay=0.05, fused=True), torch.optim.SparseAdam(sparse)]
        with tqdm(desc="BiLSTM", total=total, unit=" tokens", unit_scale=True, mininterval=5) as progress:
            for start in range(0, len(order), STRETCH):
                for loss, tokens in losses(order[start : start + STRETCH], size):
                    (loss / size).backward()
                    nn.utils.clip_grad_norm_(dense, 1.0)
                    progress.update(tokens)
                    done += tokens
                    pace = min(30 * done / total, 1, 1.5 * (1 - done / total))
                    for optimizer in optimizers:
                        optimizer.param_groups[0]["lr"] = self.params.learning_rate * pace
                        optimizer.step()
                        optimizer.zero_grad()
        model.eval()
