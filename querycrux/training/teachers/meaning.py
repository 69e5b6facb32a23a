"""A pretrained sentence encoder, which teaches word meaning at training time. It is never served."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from querycrux.base.batching import batched
from querycrux.base.kernels import Floats

_BATCH_TOKENS = 1024


def embed(texts: Sequence[str], encoder: str | None, longest: int = 32) -> Floats | None:
    """A unit vector for each text, from its first `longest` subwords. None if there is no encoder to be had.

    `encoder` is a name on the Hugging Face hub or a folder, as in `params.catalog.encoder`.
    """
    if not encoder or not (loaded := open_encoder(encoder)):
        return None
    import torch

    tokenizer, model = loaded
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    # Texts of one length go together, so that no time is spent on padding.
    by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
    for some in batched(range(len(texts)), 5000):
        subwords = tokenizer([texts[at] for at in some], truncation=True, max_length=longest)["input_ids"]
        for at, ids in zip(some, subwords, strict=True):
            by_length[len(ids)].append((at, ids))
    with torch.inference_mode():
        for length, same in by_length.items():
            for batch in batched(same, 1 + _BATCH_TOKENS // length):
                rows, inputs = zip(*batch, strict=True)
                states = model(input_ids=torch.tensor(inputs)).last_hidden_state
                vectors[list(rows)] = torch.nn.functional.normalize(states.mean(1)).numpy()
    return vectors


@cache
def open_encoder(name: str) -> tuple[Any, Any] | None:
    """Its tokenizer and model, or None, with a notice, if they are neither on this machine nor to be fetched."""
    # Imported here, since they take seconds and many projects never come this far.
    from querycrux.training.teachers.hub import pretrained
    from querycrux.training.teachers.int8 import quantize

    try:
        tokenizer, model = pretrained(name)
    except (OSError, ValueError) as error:
        print(
            f"Training without word meaning, since the encoder {name!r} cannot be loaded ({str(error).splitlines()[0]})"
            " To use one, set HF_ENDPOINT to a mirror, or point catalog.encoder in params.yaml at a folder."
        )
        return None
    quantize(model.eval())
    return tokenizer, model
