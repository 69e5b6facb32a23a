"""A BiLSTM that scores the CRF's tags from the whole text, where templates see only a few tokens."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from querycrux.base.examples import Example
from querycrux.base.kernels import Arrays, Ints
from querycrux.tagging.crf import Crf, marginals
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.network.bilstm import BiLstm, TrainingTexts, WordVectors


def with_context(rows: Sequence[Example], trainer: CrfTrainer, crf: Crf, words: WordVectors) -> tuple[Crf, Arrays]:
    """The CRF and a BiLSTM that shares its transitions, each weighted so that their scores can be added."""
    params, tag_ids = trainer.params.context, {name: at for at, name in enumerate(trainer.tag_names())}
    corpus = TrainingTexts([row.text for row in rows], trainer.columns, words, params, trainer.seed)
    model = BiLstm(corpus.keys, corpus.vectors, len(tag_ids), params)

    def losses(chosen: Ints, size: int) -> Iterator[tuple[Tensor, int]]:
        batch, features = corpus.read(chosen)
        tags = np.array([tag_ids[tag] for tag in chain(*trainer.tags(batch.tokens, [rows[at] for at in chosen]))])
        for _, tokens in corpus.groups(batch.tokens.bounds, size):
            logits = model.projection(model(torch.from_numpy(features[tokens]))).flatten(0, 1)
            bounds = np.arange(0, tokens.size + 1, tokens.shape[1])
            # The gradient of a CRF's loss is each tag's probability, less 1 for the right tag.
            gradient = marginals(bounds, logits.detach().numpy(), crf.steps)
            gradient[np.arange(tokens.size), tags[tokens.ravel()]] -= 1
            yield (logits * torch.from_numpy(gradient)).sum(), tokens.size

    sources, swapped = np.array([row.source for row in rows]), np.array([row.swapped for row in rows])
    corpus.fit(model, losses, corpus.readings(sources, swapped))
    arrays = model.export()
    return crf.scaled(1 - params.weight), arrays | {"projection": params.weight * arrays["projection"]}
