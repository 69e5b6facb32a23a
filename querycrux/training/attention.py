"""The attention model in torch. `querycrux.intent.network` runs its exported weights."""

import numpy as np
import torch
from torch import Tensor, nn

from querycrux.intent.network import FIRST_ROLE, LONGEST, REACH, Network
from querycrux.kernels import Ints
from querycrux.roles import ROLES
from querycrux.training.params import TrainIntent


class AttentionModel(nn.Module):
    def __init__(self, keys: Ints, vectors: np.ndarray, label_count: int, params: TrainIntent) -> None:
        """`vectors` has word2vec's vector for each feature key that is a word, and zeros for the rest."""
        super().__init__()
        size, self.keys, self.attends, self.dropout = params.dimensions, keys, params.attention, params.dropout
        # The last row stands for "no feature".
        self.vectors = torch.from_numpy(np.pad(vectors, ((0, 1), (0, 0))))
        self.embeddings = nn.Embedding(len(keys) + 1, size, padding_idx=len(keys), sparse=True)
        nn.init.zeros_(self.embeddings.weight)
        self.adapter = nn.Linear(vectors.shape[1], size, bias=False)
        self.lstm = nn.LSTM(size, params.units, batch_first=True, bidirectional=True)
        self.projection = nn.Linear(2 * params.units, 3 * size, bias=False)
        self.lengths = nn.Parameter(torch.zeros(LONGEST + 1, size))
        self.kinds = nn.Parameter(0.3 * torch.randn(1 + 2 * label_count, size))
        self.query = nn.Parameter(torch.randn(size, size) / size)
        self.distance_bias = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.distances = nn.Parameter(0.1 * torch.randn(2 * REACH + 1, size))
        self.hidden = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, FIRST_ROLE + len(ROLES))
        # Tagging each token is a side task. It gives the BiLSTM far more to learn from, and is never served.
        self.tags = nn.Linear(2 * params.units, 1 + 2 * label_count * len(ROLES))

    def _drop(self, values: Tensor) -> Tensor:
        """The same units for a whole query, which costs a fraction of drawing for each token."""
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), self.dropout, self.training)

    def forward(self, features: Tensor, first: Tensor, after: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each candidate, and for each token's tag. The queries of a batch are of one length."""
        queries, length, _ = features.shape
        distinct, positions = features.flatten(0, 1).unique(return_inverse=True)
        rows = self.embeddings(distinct) + self.adapter(self.vectors[distinct])
        inputs = nn.functional.embedding_bag(positions, rows, mode="sum").view(queries, length, -1)
        states = self._drop(self.lstm(self._drop(inputs))[0])
        openings, closings, memory = self.projection(states).chunk(3, -1)
        query = torch.arange(queries)[:, None]
        ends = openings[query, first] + closings[query, after - 1]
        embed = nn.functional.embedding
        terms = torch.tanh(ends + embed((after - first).clamp(max=LONGEST), self.lengths) + embed(kinds, self.kinds))
        token = torch.arange(length)
        distance = REACH + (token - first[..., None]).clamp(-REACH, 0) + (token + 1 - after[..., None]).clamp(0, REACH)
        bias = self.distance_bias.expand(*first.shape, -1).gather(2, distance)
        weights = (self.attends * (terms @ self.query @ memory.mT + bias)).softmax(-1)
        by_distance = torch.zeros(*first.shape, len(self.distances)).scatter_add(2, distance, weights)
        context = weights @ memory + by_distance @ self.distances
        return self.output(self.hidden(torch.cat([terms, context], -1)).relu()), self.tags(states)

    @torch.no_grad()
    def export(self) -> Network:
        def both_ways(name: str) -> Tensor:
            return torch.stack([getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])

        halved = torch.tensor([0.5, 0.5, 1, 0.5]).repeat_interleave(self.lstm.hidden_size)
        weights = {
            "embeddings": (self.embeddings.weight + self.adapter(self.vectors))[:-1].half(),
            "input_weights": both_ways("weight_ih").mT * halved,
            "input_bias": (both_ways("bias_ih") + both_ways("bias_hh")) * halved,
            "recurrent_weights": both_ways("weight_hh").mT * halved,
            "projection": self.projection.weight.T,
            "lengths": self.lengths,
            "kinds": self.kinds,
            "query": self.attends * self.query,
            "distance_bias": self.attends * self.distance_bias,
            "distances": self.distances,
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        return Network({"keys": self.keys} | {name: w.detach().contiguous().numpy() for name, w in weights.items()})
