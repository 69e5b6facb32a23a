"""Describes each token of a batch, in the columns that feature templates read."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from querycrux.catalog.terms import Lexicon
from querycrux.tagging.crf import Crf
from querycrux.tagging.features import TokenBatch, expand
from querycrux.tagging.sources import POS_FEATURES, Chunks, Gazetteers, PartsOfSpeech, Patterns
from querycrux.tagging.traits import TRAITS
from querycrux.tagging.words import Vocabulary
from querycrux.text.tokens import KEY, Tokenizer

PATTERNS, POS = "patterns.json", "pos.npz"


class Columns:
    def __init__(
        self,
        lexicon: Lexicon,
        vocabulary: Vocabulary,
        declared: Sequence[str],
        patterns: Mapping[str, str] = {},
        pos: Crf | None = None,
    ) -> None:
        self.lexicon, self.vocabulary = lexicon, vocabulary
        always = [*lexicon.column_names, *vocabulary.column_names]
        sources: list[Patterns | Chunks | Gazetteers | PartsOfSpeech] = [
            Patterns(patterns),
            Chunks(),
            Gazetteers(lexicon),
        ]
        sources += [PartsOfSpeech(pos)] if pos else []
        available = ["token", *TRAITS, *always, *(name for source in sources for name in source.column_names)]
        templates = expand([*declared, *(POS_FEATURES if pos else ())], available)
        used = {column for template in templates for column, _ in template}
        traits = {name: trait for name, trait in TRAITS.items() if name in used}
        self.tokenize = Tokenizer(list(traits.values()))
        self.names = ("token", *traits, *always)
        self._first_term, self._first_word = self.names.index("term"), self.names.index("word")
        self._sources = []
        for source in sources:
            if used.intersection(source.column_names):
                self._sources.append((source, slice(len(self.names), len(self.names) + len(source.column_names))))
                self.names += tuple(source.column_names)

    @classmethod
    def load(cls, declared: Sequence[str], lexicon: Lexicon, vocabulary: Path, crf: Path) -> "Columns":
        """From the folders that hold each part. In a packaged model they are all one."""
        patterns, pos = json.loads((crf / PATTERNS).read_bytes()), Crf.load(crf / POS) if (crf / POS).exists() else None
        return cls(lexicon, Vocabulary.load(vocabulary), declared, patterns, pos)

    def __call__(self, normalized: Sequence[str], term_dropout: float = 0.0, seed: int = 0) -> TokenBatch:
        """`term_dropout` is the share of lexicon matches to overlook, which teaches a model to do without them."""
        tokens = self.tokenize(normalized)
        matches = self.lexicon.phrases.find(tokens)
        if term_dropout:
            matches = matches[np.random.default_rng(seed).random(len(matches)) >= term_dropout]
        columns = np.zeros((len(tokens.table), len(self.names)), np.int64)
        columns[:, : self._first_term] = tokens.table[:, KEY:]
        self.lexicon.describe(tokens, matches, columns, self._first_term)
        self.vocabulary.describe(tokens, columns, self._first_word)
        batch = TokenBatch(tokens, matches, self.names, columns)
        for source, own in self._sources:
            source.describe(normalized, batch, columns[:, own])
        return batch
