"""The attention model in torch. `querycrux.attention.network` runs its exported weights."""

import numpy as np
import torch
from torch import Tensor, nn

from querycrux.attention.network import FIRST_ROLE, LONGEST, REACH, Network
from querycrux.base.kernels import Ints
from querycrux.base.roles import ROLES
from querycrux.training.network.bilstm import BiLstm, as_arrays
from querycrux.training.params import TrainIntent


class AttentionModel(nn.Module):
    def __init__(self, keys: Ints, vectors: np.ndarray, label_count: int, params: TrainIntent) -> None:
        super().__init__()
        size, self.attends = params.dimensions, params.attention
        self.encoder = BiLstm(keys, vectors, 3 * size, params)
        self.lengths = nn.Parameter(torch.zeros(LONGEST + 1, size))
        self.kinds = nn.Parameter(0.3 * torch.randn(1 + 2 * label_count, size))
        self.query = nn.Parameter(torch.randn(size, size) / size)
        self.distance_bias = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.distances = nn.Parameter(0.1 * torch.randn(2 * REACH + 1, size))
        self.hidden = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, FIRST_ROLE + len(ROLES))
        # Tagging each token is a side task. It gives the BiLSTM far more to learn from, and is never served.
        self.tags = nn.Linear(2 * params.units, 1 + 2 * label_count * len(ROLES))

    def forward(self, features: Tensor, first: Tensor, after: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each candidate, and for each token's tag. The queries of a batch are of one length."""
        queries, length, _ = features.shape
        states = self.encoder(features)
        openings, closings, memory = self.encoder.projection(states).chunk(3, -1)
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

    def export(self) -> Network:
        weights = {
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
        return Network(self.encoder.export() | as_arrays(weights))
