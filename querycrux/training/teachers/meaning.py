"""A pretrained sentence encoder, which teaches word meaning at training time. It is never served."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from querycrux.base.batching import batched
from querycrux.base.kernels import Floats

# The defaults are pinned, so that training repeats and a changed upload is never run.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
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
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with suppress(OSError, ValueError):  # a copy on this machine spares the wait for a hub that is out of reach
            return _load(name, local=True)
        return _load(name, local=False)
    except (OSError, ValueError) as error:
        print(
            f"Training without word meaning, since the encoder {name!r} cannot be loaded ({str(error).splitlines()[0]})"
            " To use one, set HF_ENDPOINT to a mirror, or point catalog.encoder in params.yaml at a folder."
        )
        return None


def _load(name: str, local: bool) -> tuple[Any, Any]:
    import transformers

    options: dict[str, Any] = {"revision": REVISIONS.get(name, "main"), "local_files_only": local}
    model = transformers.AutoModel.from_pretrained(name, **options)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):  # what the library makes of a download that was cut short
        raise OSError("its tokenizer's files are missing.")
    return tokenizer, model.eval()
