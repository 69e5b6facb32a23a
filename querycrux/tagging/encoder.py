"""A trained BiLSTM: from each token's feature keys to a vector that has seen the whole text."""

import numpy as np

from querycrux.base.kernels import ABSENT, Arrays, Floats, Ints, find_keys, kernel, multiply

_EMBEDDINGS = ("index", "embeddings", "scales")  # each embedding is bytes, times its scale
_WEIGHTS = ("input_weights", "input_bias", "recurrent_weights", "projection")


class Encoder:
    def __init__(self, arrays: Arrays) -> None:
        self._embeddings, self._weights = (tuple(arrays[name] for name in names) for names in (_EMBEDDINGS, _WEIGHTS))

    def __call__(self, bounds: Ints, keys: Ints) -> Floats:
        return _encode(bounds, _embed(keys, *self._embeddings), *self._weights)


@kernel
def _embed(keys: Ints, index: Ints, rows: np.ndarray, scales: Floats) -> Floats:
    """For each token, the sum of the embeddings that its feature keys name."""
    positions = find_keys(index, keys)
    sums = np.zeros((len(keys), rows.shape[1]), np.float32)
    for token in range(len(keys)):
        for position in positions[token]:
            if position != ABSENT:
                total, row, scale = sums[token], rows[position], scales[position]
                for column in range(len(row)):
                    total[column] += scale * np.float32(row[column])
    return sums


@kernel
def tanh(x: np.float32) -> np.float32:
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
        gates[unit] = tanh(gates[unit] + inputs[unit] + bias[unit])
    # The three sigmoid gates were halved on export: sigmoid(x) = (1 + tanh(x / 2)) / 2.
    admit, keep, content, show = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
    for unit in range(size):
        cell[unit] = (half + half * keep[unit]) * cell[unit] + (half + half * admit[unit]) * content[unit]
    for unit in range(size):
        state[unit] = (half + half * show[unit]) * tanh(cell[unit])


@kernel
def _encode(bounds: Ints, inputs: Floats, weights: Floats, bias: Floats, recurrent: Floats, project: Floats) -> Floats:
    size = recurrent.shape[1]
    lengths = bounds[1:] - bounds[:-1]
    longest_first = np.argsort(-lengths)
    states = np.empty((len(inputs), 2 * size), np.float32)
    for direction in range(2):
        projected = multiply(inputs, weights[direction])
        state, cell = np.zeros((len(lengths), size), np.float32), np.zeros((len(lengths), size), np.float32)
        running = len(lengths)
        for step in range(lengths.max()):
            while lengths[longest_first[running - 1]] <= step:
                running -= 1
            gates = multiply(state[:running], recurrent[direction])
            for row in range(running):
                text = longest_first[row]
                token = bounds[text + 1] - 1 - step if direction else bounds[text] + step
                _step(gates[row], projected[token], bias[direction], cell[row], state[row])
                target = states[token, direction * size :]
                for unit in range(size):
                    target[unit] = state[row, unit]
    return multiply(states, project)
