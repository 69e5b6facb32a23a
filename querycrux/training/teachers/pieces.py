"""Word vectors from a pretrained encoder's own pieces, so that the small models know words that no row holds."""

import re
from collections.abc import Sequence

import numpy as np

from querycrux.training.teachers.meaning import open_encoder

DIMENSIONS = 96
_WHOLE_WORD = re.compile("[a-z]{3,}")


def pretrained_vectors(words: Sequence[str], encoder: str | None) -> tuple[list[str], np.ndarray] | None:
    """The words, then the encoder's own, and a unit vector for each. None if there is no encoder."""
    if not encoder or not (loaded := open_encoder(encoder)):
        return None
    tokenizer, model = loaded
    pieces = sorted(tokenizer.get_vocab().items(), key=lambda piece: piece[1])
    every = list(dict.fromkeys([*words, *(piece for piece, _ in pieces if _WHOLE_WORD.fullmatch(piece))]))
    table = model.get_input_embeddings().weight.detach().numpy()
    subwords = tokenizer(every, add_special_tokens=False)["input_ids"]
    vectors = np.stack([table[ids or [tokenizer.unk_token_id]].mean(0) for ids in subwords])
    vectors = vectors - vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    return every, vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
