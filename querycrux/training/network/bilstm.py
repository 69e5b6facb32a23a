"""The BiLSTM that both networks read a text with, and the embeddings that it reads."""

import numpy as np
import torch
from torch import Tensor, nn

from querycrux.base.kernels import Arrays, Ints, index_keys
from querycrux.tagging.network import INPUT_LIMIT

VECTOR_ALONE = 0.3


class Embeddings(nn.Module):
    def __init__(self, keys: Ints, vectors: np.ndarray, size: int) -> None:
        """`vectors` has word2vec's vector for each feature key that is a word, and zeros for the rest."""
        super().__init__()
        self.keys, self.vectors = keys, torch.from_numpy(np.pad(vectors, ((0, 1), (0, 0))))
        self.table = nn.Embedding(len(keys) + 1, size, padding_idx=len(keys), sparse=True)  # the last is "no feature"
        nn.init.zeros_(self.table.weight)
        self.adapter = nn.Linear(vectors.shape[1], size, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        """From the positions in `keys` of each token's features, the sum of their embeddings."""
        distinct, positions = features.flatten(0, 1).unique(return_inverse=True)
        vectors = self.vectors[distinct]
        # A word is often left with its vector alone, which is all that a word outside the training rows has.
        is_learned = (torch.rand(len(distinct)) > VECTOR_ALONE) | ~vectors.any(1)
        rows = self.table(distinct) * is_learned[:, None] + self.adapter(vectors)
        sums = nn.functional.embedding_bag(positions, rows, mode="sum")
        return sums.clamp(-INPUT_LIMIT, INPUT_LIMIT).view(*features.shape[:2], -1)

    @torch.no_grad()
    def as_bytes(self) -> Arrays:
        rows = (self.table.weight + self.adapter(self.vectors))[:-1]
        scales = rows.abs().amax(1).clamp(min=1e-9) / 127
        rounded = (rows / scales[:, None]).round().to(torch.int8)
        return {"index": index_keys(self.keys), "embeddings": rounded.numpy(), "scales": scales.numpy()}


class BiLstm(nn.Module):
    INPUTS, OUTPUTS = ("tokens",), ("scores",)

    def __init__(self, size: int, units: int, outputs: int, dropout: float = 0) -> None:
        super().__init__()
        self.dropout = dropout
        self.lstm = nn.LSTM(size, units, bidirectional=True)
        self.projection = nn.Linear(2 * units, outputs, bias=False)

    def forward(self, tokens: Tensor) -> Tensor:
        """From embedded texts of one length, by token and text, each token's outputs."""
        return self.projection(self.states(tokens))

    def states(self, tokens: Tensor) -> Tensor:
        return self._drop(self.lstm(self._drop(tokens))[0])

    def _drop(self, values: Tensor) -> Tensor:
        """The same units for a whole text, which costs a fraction of drawing for each token."""
        return values * nn.functional.dropout(torch.ones_like(values[:1]), self.dropout) if self.training else values

    def example(self) -> tuple[Tensor, ...]:
        return (torch.zeros(3, 2, self.lstm.input_size),)

    @torch.no_grad()
    def anchor(self) -> None:
        """Adds two inputs and two units that change no output, and always hold the greatest and the least value.

        ONNX Runtime rounds to bytes by the range of a whole batch. With that range fixed, no text can affect another.
        """
        old, units = self.lstm, self.lstm.hidden_size
        self.lstm = nn.LSTM(old.input_size + 2, units + 2, bidirectional=True)
        for name, weight in self.lstm.named_parameters():
            gates = weight.zero_().unflatten(0, (4, units + 2))
            if name.startswith("weight"):
                gates[:, :units, :-2] = getattr(old, name).unflatten(0, (4, units))
            else:
                gates[:, :units] = getattr(old, name).unflatten(0, (4, units))
                gates[:, units:] = 20  # wide open, so that the cell grows by the most that any can at each step
                gates[2, -1] = -20
        padded = nn.functional.pad(self.projection.weight.unflatten(1, (2, units)), (0, 2))
        self.projection.weight = nn.Parameter(padded.flatten(1))
