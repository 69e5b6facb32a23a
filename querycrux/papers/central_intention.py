"""The model of Luo, Gong and Chen as published, for comparison. It is never served."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn
from tqdm import tqdm

from querycrux.base.batching import batched
from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Lexicon
from querycrux.evaluation.scoring import Range
from querycrux.papers.baselines import Candidates
from querycrux.training.data.embeddings import Segmenter
from querycrux.training.params import Paper

PADDING, WILDCARD, UNKNOWN, FIRST_WORD = range(4)
TERM_WORDS = 3


class Pair(NamedTuple):
    text: str
    start: int
    end: int
    corrupted: list[str]  # random terms, the negatives


def single_term_pairs(
    texts: Iterable[str], lexicon: Lexicon, segment: Segmenter, params: Paper, seed: int
) -> list[Pair]:
    """The sentences that are long enough and hold exactly one product, earlier texts first."""
    sentences = list(dict.fromkeys(part for text in texts for part in re.split(r"[。!?]|\. ", text) if part))
    chance, terms = random.Random(seed), list(lexicon.terms[PRODUCT])
    pairs = []
    for text, cover in zip(sentences, lexicon.tag(sentences), strict=True):
        products = [(start, end) for start, end, label in cover if label == PRODUCT]
        if len(products) == 1 and len(segment(text)) >= params.least_words:
            pairs.append(Pair(text, *products[0], chance.choices(terms, k=params.negatives)))
    return pairs


class PaperModel(nn.Module):
    def __init__(self, vectors: KeyedVectors, segment: Segmenter, params: Paper, attends: bool) -> None:
        super().__init__()
        self.ids, self.segment, self.params, self.attends = vectors.key_to_index, segment, params, attends
        table = torch.from_numpy(np.pad(vectors.vectors, ((FIRST_WORD, 0), (0, 0))))  # unknown words start at zero
        table[WILDCARD] = 0.1 * torch.randn(vectors.vector_size)
        self.embeddings = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=PADDING)
        self.lstm = nn.LSTM(vectors.vector_size, params.units, params.layers, batch_first=True, bidirectional=True)
        self.intention = nn.Linear(vectors.vector_size, 2 * params.units, bias=False)
        self.attention = nn.Linear(4 * params.units, 1)

    def _words(self, text: str) -> list[int]:
        return [FIRST_WORD + self.ids.get(word, UNKNOWN - FIRST_WORD) for word in self.segment(text)]

    def _context(self, pair: Pair) -> list[int]:
        before, after = self._words(pair.text[: pair.start]), self._words(pair.text[pair.end :])
        before = before[-max(self.params.padding // 2, self.params.padding - 1 - len(after)) :]  # keeps [X] in sight
        return _padded([*before, WILDCARD, *after], self.params.padding)

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """For each pair, the score of its own term, then of each corrupted one."""
        contexts = torch.tensor([self._context(pair) for pair in pairs])
        names = [[pair.text[pair.start : pair.end], *pair.corrupted] for pair in pairs]
        words = torch.tensor([[_padded(self._words(name), TERM_WORDS) for name in row] for row in names])
        means = self.embeddings(words).sum(2) / (words != PADDING).sum(2, keepdim=True).clamp(min=1)
        terms, states = self.intention(means)[:, :, None], self.lstm(self.embeddings(contexts))[0][:, None]
        joined = torch.cat(torch.broadcast_tensors(states, terms), -1)
        relatedness = self.attends * self.attention(joined.tanh())  # equation 2
        weights = relatedness.masked_fill((contexts == PADDING)[:, None, :, None], -torch.inf).softmax(2)  # equation 1
        return ((weights * states).sum(2) * terms[:, :, 0]).sum(-1)  # equations 3 and 4

    def fit(self, pairs: Sequence[Pair], seed: int) -> None:
        optimizer, chance = (
            torch.optim.Adam(self.parameters(), self.params.learning_rate, fused=True),
            random.Random(seed),
        )
        order = [pair for _ in range(self.params.epochs) for pair in chance.sample(pairs, len(pairs))]
        for batch in tqdm(list(batched(order, 64)), "the paper's model", mininterval=5):
            scores = self(batch)
            (1 - scores[:, :1] + scores[:, 1:]).relu().sum(1).mean().backward()  # equation 5
            optimizer.step()
            optimizer.zero_grad()

    @torch.no_grad()
    def scores(self, pairs: Sequence[Pair]) -> list[list[float]]:
        return [row for batch in batched(pairs, 64) for row in self(batch).tolist()]

    def choose(self, texts: Sequence[str], candidates: Candidates) -> list[Range]:
        rivals = [
            Pair(text, *span, []) for text, spans in zip(texts, candidates, strict=True) if spans[1:] for span in spans
        ]
        score = {pair[:3]: row[0] for pair, row in zip(rivals, self.scores(rivals), strict=True)}
        return [
            max(((score.get((text, *span), 0.0), span) for span in spans), default=(0, None))[1]
            for text, spans in zip(texts, candidates, strict=True)
        ]


def _padded(ids: list[int], length: int) -> list[int]:
    return (ids + [PADDING] * length)[:length]
