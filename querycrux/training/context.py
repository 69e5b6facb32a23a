"""A BiLSTM that scores the CRF's tags from the whole text, where templates see only a few tokens."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from querycrux.examples import Example
from querycrux.kernels import Arrays, Ints
from querycrux.training.bilstm import BiLstm, Course, WordVectors
from querycrux.training.crf import CrfTrainer


def train_context(rows: Sequence[Example], trainer: CrfTrainer, words: WordVectors) -> Arrays:
    params, tag_ids = trainer.params.context, {name: at for at, name in enumerate(trainer.tag_names())}
    course = Course([row.text for row in rows], trainer.columns, words, params, trainer.seed)
    model = BiLstm(course.keys, course.vectors, len(tag_ids), params)

    def losses(chosen: Ints, size: int) -> Iterator[tuple[Tensor, int]]:
        batch, features = course.read(chosen)
        tags = np.array([tag_ids[tag] for tag in chain(*trainer.tags(batch.tokens, [rows[at] for at in chosen]))])
        for _, tokens in course.groups(batch.tokens.bounds, size):
            logits = model.projection(model(torch.from_numpy(features[tokens]))).flatten(0, 1)
            yield (
                nn.functional.cross_entropy(logits, torch.from_numpy(tags[tokens.ravel()]), reduction="sum"),
                tokens.size,
            )

    course.teach(model, losses, np.array([row.source for row in rows]), np.array([row.swapped for row in rows]))
    arrays = model.export()
    return arrays | {"projection": params.weight * arrays["projection"]}
