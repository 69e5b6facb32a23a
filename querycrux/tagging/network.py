"""A trained network as it is served: an embedding for each feature key, and a graph for ONNX Runtime."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.kernels import ABSENT, Floats, Ints, find_keys, read_arrays

MOST_TOKENS = 1500  # in one run of a graph: enough to fill its matrix products, and few enough to stay in the cache
INPUT_LIMIT = 5.0  # a fixed range for a token's embedding, so that the graph can round it to bytes


class Network:
    """Opens `NAME.onnx` and `NAME_embeddings.npz`, which `querycrux.training.network.export` writes."""

    def __init__(self, folder: Path, name: str) -> None:
        import onnxruntime  # only now, once telemetry is switched off

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        graph = (folder / f"{name}.onnx").read_bytes()
        self.run = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"]).run
        arrays = read_arrays(folder / f"{name}_embeddings.npz")
        self._index, self._table = arrays["index"], (arrays["embeddings"], arrays["scales"])

    def groups(self, bounds: Ints, keys: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Texts of one length, with their embeddings by token and text. Without padding, no text can affect another."""
        positions = find_keys(self._index, keys)
        for texts in of_one_length(bounds):
            yield texts, _embed(bounds, texts, positions, *self._table)

    def token_scores(self, bounds: Ints, keys: Ints, width: int) -> Floats:
        """For a graph that gives `width` scores for each token."""
        scores = np.empty((len(keys), width), np.float32)
        for texts, tokens in self.groups(bounds, keys):
            scores[bounds[texts] + np.arange(len(tokens))[:, None]] = self.run(["scores"], {"tokens": tokens})[0]
        return scores


def of_one_length(bounds: Ints, most_tokens: int = MOST_TOKENS) -> list[Ints]:
    """The positions of the texts that aren't empty, in groups."""
    if len(bounds) == 2:
        return [bounds[:1]] if bounds[1] else []
    lengths, groups = np.diff(bounds), []
    for length in np.unique(lengths[lengths > 0]).tolist():
        same = np.flatnonzero(lengths == length)
        count = min(len(same), 1 + len(same) * length // most_tokens)
        groups += [same[part::count].copy() for part in range(count)]
    return groups


@kernel
def _embed(bounds: Ints, texts: Ints, positions: Ints, rows: np.ndarray, scales: Floats) -> Floats:
    """For each token, the sum of its features' embeddings, then the two ends of their range. See `BiLstm.anchor`."""
    size, limit = rows.shape[1], np.float32(INPUT_LIMIT)
    sums = np.zeros((bounds[texts[0] + 1] - bounds[texts[0]], len(texts), size + 2), np.float32)
    for text in range(len(texts)):
        for token in range(len(sums)):
            total = sums[token, text]
            for position in positions[bounds[texts[text]] + token]:
                if position != ABSENT:
                    row, scale = rows[position], scales[position]
                    for column in range(size):
                        total[column] += scale * np.float32(row[column])
            for column in range(size):
                total[column] = min(max(total[column], -limit), limit)
            total[size], total[size + 1] = limit, -limit
    return sums
