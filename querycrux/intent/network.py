"""The served attention model: a BiLSTM reads a query once, and each candidate attends over what it read."""

from pathlib import Path

import numpy as np

from querycrux.kernels import ABSENT, Arrays, Floats, Ints, find_keys, index_keys, kernel
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT

CENTRAL, VALID, FIRST_ROLE = range(3)  # the columns of the output
LONGEST = 10  # longer candidates share a length embedding
REACH = 6  # farther tokens share a distance embedding
UNWATCHED = np.zeros((0, 0), np.float32)
_ENCODER = ("input_weights", "input_bias", "recurrent_weights", "projection")
_HEAD = ("lengths", "kinds", "query", "distance_bias", "distances", "hidden", "hidden_bias", "output", "output_bias")


class Network:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._index, self._embeddings = index_keys(arrays["keys"]), arrays["embeddings"].astype(np.float32)
        self._encoder, self._head = (tuple(arrays[name] for name in names) for names in (_ENCODER, _HEAD))

    def save(self, folder: Path) -> None:
        np.savez(folder / "intent.npz", allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        with np.load(folder / "intent.npz") as arrays:
            return cls(dict(arrays))

    def judge(self, bounds: Ints, keys: Ints, candidates: Ints, attention: Floats = UNWATCHED) -> Floats:
        """A row of logits for each candidate, then one for each text's "no product".

        `candidates` is a table of spans, whose LABEL column holds their `kinds_of`.
        If `attention` is given, each row's weights over its text's tokens are written there, unnormalised.
        """
        states = _encode(bounds, _embed(self._index, self._embeddings, keys), *self._encoder)
        return _judge(bounds, states, candidates, attention, *self._head)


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
def _embed(index: Ints, rows: Floats, keys: Ints) -> Floats:
    """For each token, the sum of the embeddings that its feature keys name."""
    positions = find_keys(index, keys)
    sums = np.zeros((len(keys), rows.shape[1]), np.float32)
    for token in range(len(keys)):
        for position in positions[token]:
            if position != ABSENT:
                for column in range(rows.shape[1]):
                    sums[token, column] += rows[position, column]
    return sums


@kernel
def _tanh(x: np.float32) -> np.float32:
    # A Padé approximant, good to 1e-4. Unlike the library's tanh, it vectorises.
    f = np.float32
    x = min(max(x, f(-4.97)), f(4.97))
    square = x * x
    above = f(135135) + square * (f(17325) + square * (f(378) + square))
    return x * above / (f(135135) + square * (f(62370) + square * (f(3150) + square * f(28))))


@kernel
def _step(gates: Floats, inputs: Floats, bias: Floats, cell: Floats, state: Floats) -> None:
    size, half = len(cell), np.float32(0.5)
    for unit in range(4 * size):
        gates[unit] = _tanh(gates[unit] + inputs[unit] + bias[unit])
    # The three sigmoid gates were halved on export: sigmoid(x) = (1 + tanh(x / 2)) / 2.
    admit, keep, content, show = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
    for unit in range(size):
        cell[unit] = (half + half * keep[unit]) * cell[unit] + (half + half * admit[unit]) * content[unit]
    for unit in range(size):
        state[unit] = (half + half * show[unit]) * _tanh(cell[unit])


@kernel
def _encode(bounds: Ints, inputs: Floats, weights: Floats, bias: Floats, recurrent: Floats, project: Floats) -> Floats:
    size = recurrent.shape[1]
    lengths = bounds[1:] - bounds[:-1]
    longest_first = np.argsort(-lengths)
    states = np.empty((len(inputs), 2 * size), np.float32)
    gates = np.empty((len(lengths), 4 * size), np.float32)
    for direction in range(2):
        projected = inputs @ weights[direction]
        state, cell = np.zeros((len(lengths), size), np.float32), np.zeros((len(lengths), size), np.float32)
        running = len(lengths)
        for step in range(lengths.max()):
            while lengths[longest_first[running - 1]] <= step:
                running -= 1
            if running == 1:
                np.dot(state[0], recurrent[direction], gates[0])
            else:
                np.dot(state[:running], recurrent[direction], gates[:running])
            for row in range(running):
                text = longest_first[row]
                token = bounds[text + 1] - 1 - step if direction else bounds[text] + step
                _step(gates[row], projected[token], bias[direction], cell[row], state[row])
                target = states[token, direction * size :]
                for unit in range(size):
                    target[unit] = state[row, unit]
    return states @ project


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
                terms[row, unit] = _tanh(opening[unit] + closing[unit] + length[unit] + kinds[kind, unit])
    queries = terms @ query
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
    layer = evidence @ hidden
    for row in range(len(rows)):
        for unit in range(len(hidden_bias)):
            layer[row, unit] = max(layer[row, unit] + hidden_bias[unit], np.float32(0))
    return layer @ output + output_bias
