"""The vocabulary, with each word's classes: part of speech, word2vec clusters, cosine class and Brown cluster."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from querycrux.base.kernels import key_of
from querycrux.tagging.words import Vocabulary
from querycrux.training.params import Embed


def vector_classes(
    words: list[str], vectors: np.ndarray, labelled: Iterable[str], params: Embed, seed: int
) -> dict[str, np.ndarray]:
    """Classes of the words that have a vector, counted from 1. `labelled` are the words of the labelled rows."""
    classes = {
        f"cluster:{count}": 1
        + MiniBatchKMeans(count, random_state=seed, n_init=1, batch_size=4096).fit_predict(vectors)
        for count in params.clusters
        if len(vectors) >= 4 * count
    }
    if params.class_threshold is not None:
        positions = {word: at for at, word in enumerate(words)}
        founders = [positions[word] for word, _ in Counter(labelled).most_common() if word in positions]
        classes["class:cosine"] = cosine_classes(vectors, founders, params.class_threshold)
    return classes


def meaning_classes(vectors: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Clusters of a pretrained encoder's vectors."""
    clusters = MiniBatchKMeans(min(256, len(vectors)), random_state=seed, n_init=1, batch_size=4096, max_iter=10)
    return {"cluster:meaning": 1 + clusters.fit_predict(vectors)}


def cosine_classes(vectors: np.ndarray, founders: list[int], threshold: float) -> np.ndarray:
    """A founder that is like no earlier one starts a class. Every word falls into the nearest, if it is near enough."""
    classes, nearness = np.zeros(len(vectors), np.int64), np.full(len(vectors), threshold, np.float32)
    for founder in founders:
        if not classes[founder]:
            cosines = vectors @ vectors[founder]
            classes[cosines > nearness] = 1 + founder
            nearness = np.maximum(nearness, cosines)
    return classes


def build_vocabulary(
    with_vectors: list[str],
    classes: Mapping[str, np.ndarray],
    counts: Counter[str],
    dictionary: Mapping[str, tuple[int, str]],
    brown_paths: Mapping[str, str],
    params: Embed,
) -> Vocabulary:
    """The words with vectors come first, so that a word's position names its vector too."""
    words = list(dict.fromkeys([*with_vectors, *dictionary, *brown_paths]))
    entries = [dictionary.get(word, (0, "new")) for word in words]
    shares = _shares([counts[word] for word in words]) + _shares([frequency for frequency, _ in entries]) + 1e-8
    columns = {name: np.pad(found, (0, len(words) - len(found))).tolist() for name, found in classes.items()}
    columns["word_tag"] = [key_of(tag) % 2**31 for _, tag in entries]
    for depth in params.brown_depths if brown_paths else ():
        columns[f"brown:{depth}"] = [
            int("1" + path[: min(depth, 30)], 2) if (path := brown_paths.get(word)) else 0 for word in words
        ]
    return Vocabulary.of(words, shares, columns)


def _shares(counts: list[int]) -> np.ndarray:
    return np.array(counts) / max(1, sum(counts))
