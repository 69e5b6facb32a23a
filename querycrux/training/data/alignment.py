"""From marks, counted in characters, to tables of spans, counted in tokens."""

from collections.abc import Sequence

import numpy as np

from querycrux.base.examples import Mark
from querycrux.base.kernels import Ints
from querycrux.text.tokens import END, START, Tokens

_APART = 2**20  # more than the longest normalised text


def token_spans(tokens: Tokens, marks: Sequence[Sequence[Mark]], labels: Sequence[str]) -> Ints:
    """A row for each mark, in order. A mark that ends inside a token takes the whole token."""
    rows = [(text, mark.start, mark.end, labels.index(mark.label)) for text, row in enumerate(marks) for mark in row]
    texts, starts, ends, label_ids = np.array(rows, np.int64).reshape(-1, 4).T
    shifts = _APART * np.repeat(np.arange(len(marks)), np.diff(tokens.bounds))
    first = (tokens.table[:, END] + shifts).searchsorted(starts + _APART * texts, "right")
    after = (tokens.table[:, START] + shifts).searchsorted(ends + _APART * texts, "left")
    return np.stack([texts, first, after, label_ids], 1)


def span_ids(spans: Ints) -> Ints:
    """One number for each span, which sorts them into text order."""
    _, first, after, label = spans.T
    return (first * 2**15 + after - first) * 2**12 + label
