"""The attention model, which scores each candidate span of a query."""

import torch
from torch import Tensor, nn

from querycrux.attention.judge import FIRST_ROLE, LONGEST, REACH, Candidates
from querycrux.base.roles import ROLES
from querycrux.training.network.bilstm import BiLstm

SHARPEST = 30  # past this, tokens share the attention, so that no single one takes it all


class AttentionModel(nn.Module):
    INPUTS, OUTPUTS = ("tokens", *Candidates._fields), ("logits", "attention")

    def __init__(self, size: int, units: int, label_count: int, dropout: float = 0, attends: bool = True) -> None:
        super().__init__()
        self.size, self.attends = size, attends
        self.encoder = BiLstm(size, units, 3 * size, dropout)
        self.lengths = nn.Parameter(torch.zeros(LONGEST + 1, size))
        self.kinds = nn.Parameter(0.3 * torch.randn(1 + 2 * label_count, size))
        self.query = nn.Parameter(torch.randn(size, size) / size)
        self.distance_bias = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.distances = nn.Parameter(0.1 * torch.randn(2 * REACH + 1, size))
        self.hidden = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, FIRST_ROLE + len(ROLES))

    def forward(self, tokens: Tensor, *candidates: Tensor) -> tuple[Tensor, Tensor]:
        """From embedded texts of one length and their `Candidates`, each candidate's logits and attention."""
        return self.judge(self.encoder.states(tokens), *candidates)

    def judge(
        self, states: Tensor, ends: Tensor, kinds: Tensor, read: Tensor, distances: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Every lookup is by one index, since each operation costs a lone query about a microsecond."""
        embed = nn.functional.embedding
        views = self.encoder.projection(states).reshape(-1, self.size)  # each token as an opening, a closing, a memory
        traits = (self.kinds[:, None] + self.lengths).reshape(-1, self.size)
        terms, memory = torch.tanh(embed(ends, views).sum(1) + embed(kinds, traits)), embed(read, views)
        affinity = (terms @ (self.query / self.size**0.5)).unsqueeze(1) @ memory.transpose(1, 2)
        affinity = affinity + self.distance_bias[distances].unsqueeze(1)
        weights = (affinity.clamp(-SHARPEST, SHARPEST) if self.attends else 0 * affinity).softmax(2)
        context = (weights @ (memory + embed(distances, self.distances))).squeeze(1)
        return self.output(self.hidden(torch.cat([terms, context], 1)).relu()), weights

    def example(self) -> tuple[Tensor, ...]:
        return *self.encoder.example(), *(torch.zeros(4, *shape, dtype=torch.long) for shape in ([2], [], [3], [3]))
