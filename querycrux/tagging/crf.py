"""The trained CRF, scored by integer key: the probability of every span worth considering."""

from pathlib import Path

import numpy as np

from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import ABSENT, Arrays, Floats, Ints, as_table, find_keys, read_arrays

TEXT, FIRST, AFTER, LABEL = range(4)  # the columns of a table of spans, counted in tokens
ALONE, BEGIN, INSIDE, LAST = range(4)
CRF_FILE = "crf.npz"
LEAST_PROBABILITY = 0.02
LEAST_LISTED_PROBABILITY = 0.0001  # for a span that the lexicon lists under that label


class Crf:
    """Its arrays are an `index` of features; for each, from `starts`, the `tags` that it names and their `weights`;
    a `bias` that rules out the tags that training never saw; the `transitions`; the `labels`; and for each label
    the `span_tags` for ALONE, BEGIN, INSIDE and LAST.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self.labels = arrays, arrays["labels"].tolist()
        self.steps, self.span_tags = np.exp(arrays["transitions"].astype(np.float64)), arrays["span_tags"]
        self._states = tuple(arrays[name] for name in ("index", "starts", "tags", "weights", "bias"))

    def save(self, file: Path) -> None:
        np.savez(file, allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, file: Path) -> "Crf":
        return cls(read_arrays(file))

    def scores(self, keys: Ints) -> Floats:
        return _scores(keys, *self._states)

    def scaled(self, factor: float) -> "Crf":
        return Crf(self.arrays | {"weights": factor * self.arrays["weights"]})

    def propose(self, bounds: Ints, scores: Floats, listed: Ints) -> tuple[Ints, Floats]:
        """Spans and their probabilities. `listed` is `listed_ends` for the lexicon's matches."""
        return _propose(bounds, scores, self.steps, self.span_tags, listed)


@kernel
def _scores(keys: Ints, index: Ints, starts: np.ndarray, tags: np.ndarray, weights: Floats, bias: Floats) -> Floats:
    features, scores = find_keys(index, keys), np.empty((len(keys), len(bias)), np.float32)
    # Unsigned, since Numba tests each signed index for being negative.
    firsts, afters = np.empty(keys.shape[1], np.uint64), np.empty(keys.shape[1], np.uint64)
    for token in range(len(keys)):
        row, known = scores[token], 0
        for tag in range(len(bias)):
            row[tag] = bias[tag]
        for feature in features[token]:  # with no branch, so that these reads from memory overlap
            firsts[known], afters[known] = starts[feature], starts[feature + 1]
            known += feature != ABSENT
        for feature in range(known):
            for at in range(firsts[feature], afters[feature]):
                row[np.uint16(tags[at])] += weights[at]
    return scores


@kernel
def listed_ends(matches: Ints, masks: Ints, bits: Ints, token_count: int) -> Ints:
    """By token and label, a bit for the length of each lexicon term that starts there."""
    listed = np.zeros((token_count, len(bits)), np.int64)
    for start, end, entry in matches:
        for label in range(len(bits)):
            if masks[entry] & bits[label] and end - start < 63:
                listed[start, label] |= 1 << (end - start)
    return listed


@helper
def is_listed(listed: Ints, span: Ints) -> bool:
    length = span[AFTER] - span[FIRST]
    return length < 63 and listed[span[FIRST], span[LABEL]] >> length & 1 == 1


@helper
def forward_backward(scores: Floats, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scaled so that forward times backward is a tag's marginal, and no long text overflows."""
    length, tags = scores.shape
    emission, forward = np.zeros((length, tags), np.float64), np.zeros((length, tags), np.float64)
    backward = np.zeros((length, tags), np.float64)
    for token in range(length):
        top, total = scores[token, 0], 0.0
        for tag in range(tags):
            top, backward[token, tag] = max(top, scores[token, tag]), 1.0
        for previous in range(tags if token else 0):
            for tag in range(tags):
                forward[token, tag] += forward[token - 1, previous] * steps[previous, tag]
        for tag in range(tags):
            emission[token, tag] = np.exp(scores[token, tag] - top)
            forward[token, tag] = emission[token, tag] * (forward[token, tag] if token else 1.0)
            total += forward[token, tag]
        for tag in range(tags):
            forward[token, tag] /= total
            emission[token, tag] /= total
    for token in range(length - 2, -1, -1):
        for tag in range(tags):
            total = 0.0
            for following in range(tags):
                total += steps[tag, following] * emission[token + 1, following] * backward[token + 1, following]
            backward[token, tag] = total
    return emission, forward, backward


@kernel
def marginals(bounds: Ints, scores: Floats, steps: np.ndarray) -> Floats:
    """The probability of each tag at each token."""
    chances = np.empty(scores.shape, np.float32)
    for text in range(len(bounds) - 1):
        _, forward, backward = forward_backward(scores[bounds[text] : bounds[text + 1]], steps)
        chances[bounds[text] : bounds[text + 1]] = forward * backward
    return chances


@kernel
def _propose(bounds: Ints, scores: Floats, steps: np.ndarray, span_tags: Ints, listed: Ints) -> tuple[Ints, Floats]:
    spans, probabilities = [], []
    for text in range(len(bounds) - 1):
        offset, length = bounds[text], bounds[text + 1] - bounds[text]
        emission, forward, backward = forward_backward(scores[offset : offset + length], steps)
        for first in range(length):
            for label in range(len(span_tags)):
                inside, lengths = span_tags[label, INSIDE], listed[offset + first, label]
                least = LEAST_LISTED_PROBABILITY if lengths else LEAST_PROBABILITY
                closing, going = span_tags[label, ALONE], span_tags[label, BEGIN]
                closed, opened = forward[first, closing], forward[first, going]
                for last in range(first, length):
                    onward = backward[last, closing]
                    if last + 1 < length:  # the span must stop here, which BIO tags alone don't say
                        onward -= steps[closing, inside] * emission[last + 1, inside] * backward[last + 1, inside]
                    listing = last - first < 62 and lengths >> (last + 1 - first) & 1
                    if closed * onward >= (least if listing else LEAST_PROBABILITY):
                        spans.append((text, offset + first, offset + last + 1, label))
                        probabilities.append(np.float32(closed * onward))
                    if last + 1 == length or opened * backward[last, going] < least:
                        break
                    closing = span_tags[label, LAST]
                    closed = opened * steps[going, closing] * emission[last + 1, closing]
                    opened, going = opened * steps[going, inside] * emission[last + 1, inside], inside
    return as_table(spans, 4), np.array(probabilities)


@kernel
def pooled(spans: Ints, probabilities: Floats) -> Floats:
    """A span's chance under any label, given to its likeliest one, so that doubt about the label loses no span."""
    totals, is_led = probabilities.copy(), np.zeros(len(spans), np.int64)
    for span in range(len(spans)):
        for rival in range(span + 1, len(spans)):
            if spans[rival, FIRST] != spans[span, FIRST]:
                break
            if spans[rival, AFTER] == spans[span, AFTER]:
                totals[span] += probabilities[rival]
                totals[rival] += probabilities[span]
                is_led[span if probabilities[span] < probabilities[rival] else rival] = 1
        if is_led[span]:
            totals[span] = 0
    return totals


@kernel
def likeliest(spans: Ints, probabilities: Floats, threshold: float) -> Ints:
    """The positions of the spans that reach the threshold and overlap no likelier one, in text order."""
    is_open, is_kept, after = np.zeros(len(spans), np.int64), np.zeros(len(spans), np.int64), 0
    while (first := after) < len(spans):
        reach = 0  # a run of spans that overlap each other is settled by itself
        while after < len(spans) and (not reach or spans[after, FIRST] < reach):
            if probabilities[after] >= threshold:
                is_open[after], reach = 1, max(reach, spans[after, AFTER])
            after += 1
        while True:
            best = ABSENT
            for span in range(first, after):
                if is_open[span] and (best == ABSENT or probabilities[span] > probabilities[best]):
                    best = span
            if best == ABSENT:
                break
            is_kept[best] = 1
            for span in range(first, after):
                if spans[span, FIRST] < spans[best, AFTER] and spans[best, FIRST] < spans[span, AFTER]:
                    is_open[span] = 0
    kept, count = np.zeros(len(spans), np.int64), 0
    for span in range(len(spans)):
        kept[count] = span
        count += is_kept[span]
    return kept[:count]
