"""The served attention model: a BiLSTM reads a query once, and each candidate attends over what it read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import kernel
from querycrux.base.kernels import Floats, Ints
from querycrux.base.roles import ROLES
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT, is_listed
from querycrux.tagging.features import features_for
from querycrux.tagging.network import Network
from querycrux.tagging.tagger import Proposals

ATTENTION = "attention"  # the name of its files
CENTRAL, VALID, FIRST_ROLE = range(3)  # the columns of the output
LONGEST = 10  # longer candidates share a length embedding
REACH = 6  # farther tokens share a distance embedding


class Candidates(NamedTuple):
    """What the network reads of each candidate. Each token has three views: as an opening, a closing and a memory."""

    ends: Ints  # the views of its first and its last token
    kinds: Ints  # its label, whether the lexicon lists it, and its length
    read: Ints  # the view of each token of its text
    distances: Ints  # and how far that token is


class Judge:
    def __init__(self, folder: Path, declared: Sequence[str]) -> None:
        self._network, self._declared = Network(folder, ATTENTION), tuple(declared)

    def __call__(self, proposals: Proposals, attention: dict[int, Floats] | None = None) -> Floats:
        """A row of logits for each proposed span, then one for each text's "no product".

        If `attention` is given, each row's weights over its text's tokens are put there.
        """
        batch, listed, spans, _ = proposals
        bounds, keys = batch.tokens.bounds, features_for(self._declared, batch.names)(batch)
        logits = np.zeros((len(spans) + len(bounds) - 1, FIRST_ROLE + len(ROLES)), np.float32)
        starts, wanted = span_starts(spans, len(bounds)), ["logits"] if attention is None else ["logits", "attention"]
        for texts, tokens in self._network.groups(bounds, keys):
            rows, ends, kinds, read, distances = describe_candidates(bounds, texts, spans, starts, listed)
            inputs = {"tokens": tokens, "ends": ends, "kinds": kinds, "read": read, "distances": distances}
            outputs = self._network.run(wanted, inputs)
            logits[rows] = outputs[0]
            if attention is not None:
                attention.update(zip(rows.tolist(), outputs[1][:, 0], strict=True))
        return logits


@kernel
def span_starts(spans: Ints, count: int) -> Ints:
    """Where the spans of each of `count` texts begin."""
    starts = np.zeros(count, np.int64)
    for span in range(len(spans)):
        starts[spans[span, TEXT] + 1] = span + 1
    for text in range(1, count):
        starts[text] = max(starts[text], starts[text - 1])
    return starts


@kernel
def describe_candidates(bounds: Ints, texts: Ints, spans: Ints, starts: Ints, listed: Ints) -> tuple[Ints, ...]:
    """Each candidate's row among the logits, then the `Candidates`, for `texts` of one length.

    Each text's spans are followed by its "no product", which covers all of it, and is of kind 0.
    """
    count, length = len(texts), bounds[texts[0] + 1] - bounds[texts[0]]
    for text in texts:
        count += starts[text + 1] - starts[text]
    rows, ends, kinds = np.zeros(count, np.int64), np.zeros((count, 2), np.int64), np.zeros(count, np.int64)
    read, distances, at = np.zeros((count, length), np.int64), np.zeros((count, length), np.int64), 0
    for member, text in enumerate(texts):
        for span in range(starts[text], starts[text + 1] + 1):
            rows[at], first, after, kind = len(spans) + text, 0, length, 0
            if span < starts[text + 1]:
                rows[at], first, after = span, spans[span, FIRST] - bounds[text], spans[span, AFTER] - bounds[text]
                kind = 1 + 2 * spans[span, LABEL] + is_listed(listed, spans[span])
            kinds[at] = kind * (LONGEST + 1) + min(after - first, LONGEST)
            for token in range(length):
                read[at, token] = 3 * (token * len(texts) + member) + 2
                before, beyond = max(-REACH, min(0, token - first)), min(REACH, max(0, token + 1 - after))
                distances[at, token] = REACH + before + beyond
            ends[at, 0], ends[at, 1] = read[at, first] - 2, read[at, after - 1] - 1
            at += 1
    return rows, ends, kinds, read, distances
