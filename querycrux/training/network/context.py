"""A BiLSTM that scores the CRF's tags from the whole text, where templates see only a few tokens."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from querycrux.base.examples import Example
from querycrux.base.kernels import Ints
from querycrux.tagging.crf import Crf, marginals
from querycrux.tagging.tagger import CONTEXT
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.network.bilstm import BiLstm
from querycrux.training.network.export import export
from querycrux.training.network.texts import TrainingTexts, WordVectors


def with_context(rows: Sequence[Example], trainer: CrfTrainer, crf: Crf, words: WordVectors, out: Path) -> Crf:
    """Writes a BiLSTM that shares the CRF's transitions. Gives the CRF, weighted so that their scores can be added."""
    params, tag_ids = trainer.params.context, {name: at for at, name in enumerate(trainer.tag_names())}
    corpus = TrainingTexts([row.text for row in rows], trainer.columns, words, params, trainer.seed)
    model = BiLstm(params.dimensions, params.units, len(tag_ids), params.dropout)

    def losses(chosen: Ints, size: int) -> Iterator[tuple[Tensor, int]]:
        batch, features = corpus.read(chosen)
        tags = np.array([tag_ids[tag] for tag in chain(*trainer.tags(batch.tokens, [rows[at] for at in chosen]))])
        for _, tokens in corpus.groups(batch.tokens.bounds, size):
            logits = model(corpus.embeddings(torch.from_numpy(features[tokens]))).transpose(0, 1).flatten(0, 1)
            bounds = np.arange(0, tokens.size + 1, len(tokens))
            # The gradient of a CRF's loss is each tag's probability, less 1 for the right tag.
            gradient = marginals(bounds, logits.detach().numpy(), crf.steps)
            gradient[np.arange(tokens.size), tags[tokens.T.ravel()]] -= 1
            yield (logits * torch.from_numpy(gradient)).sum(), tokens.size

    sources, swapped = np.array([row.source for row in rows]), np.array([row.swapped for row in rows])
    corpus.fit(model, losses, corpus.readings(sources, swapped))
    model.projection.weight.data *= params.weight
    export(model, corpus.embeddings.as_bytes(), out, CONTEXT)
    return crf.scaled(1 - params.weight)
