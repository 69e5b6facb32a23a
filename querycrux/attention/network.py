"""The served attention model: a BiLSTM reads a query once, and each candidate attends over what it read."""

from pathlib import Path

import numpy as np

from querycrux.base.kernels import Arrays, Floats, Ints, kernel, multiply, read_arrays
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT
from querycrux.tagging.encoder import Encoder, tanh

CENTRAL, VALID, FIRST_ROLE = range(3)  # the columns of the output
LONGEST = 10  # longer candidates share a length embedding
REACH = 6  # farther tokens share a distance embedding
UNWATCHED = np.zeros((0, 0), np.float32)
_HEAD = ("lengths", "kinds", "query", "distance_bias", "distances", "hidden", "hidden_bias", "output", "output_bias")


class Network:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._encode, self._head = Encoder(arrays), tuple(arrays[name] for name in _HEAD)

    def save(self, folder: Path) -> None:
        np.savez(folder / "intent.npz", allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        return cls(read_arrays(folder / "intent.npz"))

    def judge(self, bounds: Ints, keys: Ints, candidates: Ints, attention: Floats = UNWATCHED) -> Floats:
        """A row of logits for each candidate, then one for each text's "no product".

        `candidates` is a table of spans, whose LABEL column holds their `kinds_of`.
        If `attention` is given, each row's weights over its text's tokens are written there, unnormalised.
        """
        return _judge(bounds, self._encode(bounds, keys), candidates, attention, *self._head)


@kernel
def is_listed(listed: Ints, span: Ints) -> bool:
    length = span[AFTER] - span[FIRST]
    return length < 63 and listed[span[FIRST], span[LABEL]] >> length & 1 == 1


@kernel
def kinds_of(spans: Ints, listed: Ints) -> Ints:
    """The spans, each with a kind for its label and for whether the lexicon lists it. Kind 0 is "no product"."""
    candidates = spans.copy()
    for span in candidates:
        span[LABEL] = 1 + 2 * span[LABEL] + is_listed(listed, span)
    return candidates


@kernel
def distance_of(token: int, first: int, after: int) -> int:
    return REACH + max(-REACH, min(0, token - first)) + min(REACH, max(0, token + 1 - after))


@kernel
def _judge(
    bounds: Ints,
    states: Floats,
    candidates: Ints,
    attention: Floats,
    lengths: Floats,
    kinds: Floats,
    query: Floats,
    distance_bias: Floats,
    distances: Floats,
    hidden: Floats,
    hidden_bias: Floats,
    output: Floats,
    output_bias: Floats,
) -> Floats:
    size, count = len(query), len(candidates)
    rows = np.zeros((count + len(bounds) - 1, 4), np.int64)
    rows[:count] = candidates
    for text in range(len(bounds) - 1):
        rows[count + text, TEXT], rows[count + text, FIRST], rows[count + text, AFTER] = (
            text,
            bounds[text],
            bounds[text + 1],
        )
    terms = np.zeros((len(rows), size), np.float32)
    for row in range(len(rows)):
        _, first, after, kind = rows[row]
        if after > first:
            opening, closing, length = states[first], states[after - 1, size:], lengths[min(after - first, LONGEST)]
            for unit in range(size):
                terms[row, unit] = tanh(opening[unit] + closing[unit] + length[unit] + kinds[kind, unit])
    queries = multiply(terms, query)
    evidence = np.zeros((len(rows), 2 * size), np.float32)
    for row in range(len(rows)):
        text, first, after, _ = rows[row]
        context, total = evidence[row, size:], np.float32(1e-20)
        for token in range(bounds[text], bounds[text + 1]):
            memory, distance = states[token, 2 * size :], distance_of(token, first, after)
            affinity = distance_bias[distance]
            for unit in range(size):
                affinity += queries[row, unit] * memory[unit]
            weight = np.exp(min(max(affinity, np.float32(-30)), np.float32(30)))
            total += weight
            if len(attention):
                attention[row, token - bounds[text]] = weight
            for unit in range(size):
                context[unit] += weight * (memory[unit] + distances[distance, unit])
        for unit in range(size):
            evidence[row, unit] = terms[row, unit]
            context[unit] /= total
    layer = multiply(evidence, hidden)
    for row in range(len(rows)):
        for unit in range(len(hidden_bias)):
            layer[row, unit] = max(layer[row, unit] + hidden_bias[unit], np.float32(0))
    return multiply(layer, output) + output_bias
