"""word2vec on the shop's own text."""

import random
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from querycrux.text.normalize import normalize
from querycrux.text.tokens import split
from querycrux.training.params import Vectors

COMMON_IN_JIEBA = 12  # rarer dictionary words are left to the corpus
TERM_FREQUENCY = 40  # makes a term a word, without overruling the common words around it


class Segmenter:
    """Words for word2vec: jieba's in Chinese, with the lexicon's terms whole, and the tokens in English."""

    def __init__(self, language: str, terms: Iterable[str] = ()) -> None:
        self.dictionary: dict[str, tuple[int, str]] = {}  # each common word's frequency and part of speech
        self._jieba = None
        if language == "zh":
            with warnings.catch_warnings(action="ignore"):
                import jieba
            jieba.setLogLevel("ERROR")
            self._jieba = jieba.Tokenizer()
            with TemporaryDirectory() as self._jieba.tmp_dir:  # its default cache is shared by every user
                self._jieba.initialize()
            with self._jieba.get_dict_file() as lines:
                entries = [line.decode().split() for line in lines]
            self.dictionary = {w.lower(): (int(n), tag) for w, n, tag in entries if int(n) >= COMMON_IN_JIEBA}
            for term in terms:
                if not self._jieba.FREQ.get(word := normalize(term).lower()):
                    self._jieba.add_word(word, TERM_FREQUENCY)

    def __call__(self, normalized: str) -> list[str]:
        text = normalized.lower()
        return [word for word in self._jieba.cut(text) if word.strip()] if self._jieba else split(text)


def train_vectors(sentences: Sequence[list[str]], params: Vectors, seed: int) -> KeyedVectors:
    model = Word2Vec(
        vector_size=params.dimensions,
        sg=params.architecture == "skipgram",
        window=params.window,
        negative=params.negative,
        hs=params.hierarchical,
        min_count=params.min_count,
        seed=seed,
        workers=1,  # more would not repeat
    )
    model.build_vocab(sentences)
    if len(model.wv) > 1:
        model.train(sentences, total_examples=len(sentences), epochs=params.epochs)
    return model.wv


def with_synonyms(
    sentences: Sequence[list[str]], groups: Sequence[list[str]], window: int, seed: int
) -> list[list[str]]:
    """Copies of the sentences with centre words replaced by synonyms, which then learn the same contexts.

    The replaced words stand more than a window apart, so that each sees only true neighbours.
    """
    synonyms: defaultdict[str, list[str]] = defaultdict(list)
    chance, copies = random.Random(seed), []
    for group in groups:
        for word in group:
            synonyms[word] += group
    for sentence in sentences if groups else ():
        copy = list(sentence)
        for centre in range(chance.randrange(window + 1), len(copy), window + 1):
            copy[centre] = chance.choice(synonyms.get(copy[centre], [copy[centre]]))
        if copy != sentence:
            copies.append(copy)
    return copies


def embed(
    texts: Sequence[str], segment: Segmenter, synonyms: Sequence[list[str]], params: Vectors, seed: int
) -> tuple[Counter[str], list[str], np.ndarray]:
    """How often each word occurs, the words that have a vector, and their unit vectors."""
    sentences = [segment(text) for text in texts]
    counts = Counter(word for sentence in sentences for word in sentence)
    # Read once more by character, so that every Chinese token has a vector of its own.
    spelled = [split(text.lower()) for text in texts if len(text) < 40 and re.search("[\u4e00-\u9fff]", text)]
    model = train_vectors(sentences + spelled + with_synonyms(sentences, synonyms, params.window, seed), params, seed)
    vectors = model.vectors - model.vectors.mean(0) if len(model) > 1 else model.vectors
    return counts, model.index_to_key, vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
