"""The category classifier's compiled loop: it adds up the votes of a query's phrases, and lists the best categories."""

import math

import numpy as np

from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import ABSENT, Floats, Ints, find_key, mix
from querycrux.text.tokens import END, KEY, START

MOST_LISTED, LONGEST_PHRASE = 5, 8
# A phrase has a row of votes for wherever it stands, and one for when it is the head: the end of the product's name.
# Any other word has a third, for branches of the tree, which counts only for the categories that the head votes for.
ANYWHERE, AT_HEAD, BESIDE_HEAD = 1, 2, 3
# How a product's name is tied to a category: it fits there, ends with the category's name, or is that name.
FITS, ENDS_WITH, IS_NAME = 1, 2, 3
# A vote is one integer: the category, the tie, and a weight in tenths of a nat.
CATEGORY_SHIFT, TIE_SHIFT, TENTHS = 10, 8, 255
SILENT = 0  # the stem of a token that is passed over, such as a hyphen
PARENT, AFTER, PRIOR, STOCK = range(4)  # the tree's rows; AFTER ends the descendants, and PRIOR is in thousandths

_OUTSIDE, _UNKNOWN = 0.7, 0.5  # a word outside the product's name, against one inside it; and a word never seen
_NONE, _TIE = 3.5, 2.5  # the score of "nothing that this shop sells", and what each degree of tie takes from it
_UNTIED = 0.75  # other words alone never make a category sure
_DOMINANT = 0.6  # with this share of a named parent's probability, a child is the answer in its place
_NEGLIGIBLE = 7.0  # in nats below the best


@kernel
def classify(
    word_index: Ints,
    words: Ints,
    row_index: Ints,
    rows: Ints,
    votes: Ints,
    tree: Ints,
    sharpness: float,
    bounds: Ints,
    table: Ints,
    asks: Ints,
) -> Ints:
    """`Classifier.__call__` describes the asks and the answers."""
    answers, size = np.zeros((len(asks) // 4, 2 + 2 * MOST_LISTED), np.int64), tree.shape[1]
    stems, weights = np.zeros(len(table), np.int64), np.zeros(len(table), np.float32)
    scores, branches, ties = np.zeros(size, np.float32), np.zeros(size, np.float32), np.zeros(size, np.uint8)
    voted, branched = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)  # those that have a score in each
    at = done = 0
    while at < len(asks):
        ask = asks[at : at + 4 + 2 * asks[at + 3]]
        count, first, after = _read(word_index, words, table[bounds[ask[0]] : bounds[ask[0] + 1]], ask, stems, weights)
        length, voted_count, branched_count = 0.0, 0, 0
        for last in range(count):
            key, weight, is_new = ANYWHERE, weights[last], weights[last] > 0
            for other in range(count):  # a repeated word counts once, where it weighs most
                is_new &= stems[other] != stems[last] or weights[other] < weight + (other >= last) * 1e-6
            length += is_new * weight**2
            row = find_key(row_index, mix(BESIDE_HEAD, stems[last]))
            if row != ABSENT and is_new and last != after - 1:
                branched_count = _add(votes[rows[row] : rows[row + 1]], weight, branches, branched, branched_count)
            for token in range(last, max(last - LONGEST_PHRASE, -1), -1):
                key, weight = mix(key, stems[token]), min(weight, weights[token])
                row = find_key(row_index, key)
                if row != ABSENT and weight > 0 and (is_new or token < last):
                    voted_count = _add(votes[rows[row] : rows[row + 1]], weight, scores, voted, voted_count)
        key, head, is_whole = AT_HEAD, votes[:0], False
        for token in range(after - 1, max(first, after - LONGEST_PHRASE) - 1, -1):
            key = mix(key, stems[token])
            row = find_key(row_index, key)
            if row != ABSENT:
                head, is_whole = votes[rows[row] : rows[row + 1]], token == first
        voted_count = _add(head, 1.0, scores, voted, voted_count)
        for vote in head:
            category = node = vote >> CATEGORY_SHIFT
            ties[category] = vote >> TIE_SHIFT & 3
            while branched_count and node != ABSENT:
                scores[category] += branches[node]
                node = tree[PARENT, node]
        if voted_count:
            # Words of one query say much the same, so their votes are not simply added.
            _answer(tree, sharpness / math.sqrt(max(length, 1.0)), scores, ties, voted[:voted_count], answers[done])
            answers[done, 0] &= is_whole
        for vote in head:
            ties[vote >> CATEGORY_SHIFT] = 0
        for node in branched[:branched_count]:
            branches[node] = 0
        at, done = at + len(ask), done + 1
    return answers[:done]


@helper
def _read(word_index: Ints, words: Ints, tokens: Ints, ask: Ints, stems: Ints, weights: Floats) -> tuple[int, int, int]:
    """Fills in each word's stem and weight. Gives their number, and the range of those in the product's name."""
    count = first = after = 0
    for token in range(len(tokens)):
        word = find_key(word_index, tokens[token, KEY])
        stem, weight = (tokens[token, KEY], _UNKNOWN) if word == ABSENT else (words[word, 0], words[word, 1] / 100)
        if stem == SILENT:
            continue
        start, end, weight = tokens[token, START], tokens[token, END], _OUTSIDE * weight
        for stretch in range(4, len(ask), 2):
            if ask[stretch] <= start and end <= ask[stretch + 1]:
                weight = 0.0
        if ask[1] < end and start < ask[2]:
            first, after, weight = first if after else count, count + 1, 1.0
        stems[count], weights[count] = stem, weight
        count += 1
    return count, first, after


@helper
def _add(votes: Ints, weight: float, scores: Floats, voted: Ints, count: int) -> int:
    """Gives the new number of categories in `voted`."""
    for vote in votes:
        category = voted[count] = np.uint32(vote >> CATEGORY_SHIFT)
        count += scores[category] == 0
        scores[category] += np.float32(weight) * np.float32(vote & TENTHS)
    return count


@helper
def _answer(tree: Ints, scale: float, scores: Floats, ties: np.ndarray, voted: Ints, answer: Ints) -> None:
    """Turns scores into probabilities, lists the best, and clears `scores` for the next query."""
    best, most, count = 0, -np.inf, 0
    for category in voted:
        scores[category] = scale / 10 * scores[category] + tree[PRIOR, category] / 1000
        if scores[category] > most:
            best, most = category, scores[category]
    for category in voted:
        is_likely = scores[category] > most - _NEGLIGIBLE
        voted[count], scores[category] = category, is_likely * scores[category]
        count += is_likely
    likely, total = voted[:count], math.exp(scale * (_NONE - _TIE * min(ties[best], ENDS_WITH)) - most)
    for category in likely:
        scores[category] = math.exp(np.float32(scores[category] - most))
        total += scores[category]
    # A category that the query names covers its descendants, unless the other words have picked one of them.
    first, probability, node = best, 1.0, best
    while node != ABSENT and ties[node] < ENDS_WITH and (node != best or tree[STOCK, node]):
        node = tree[PARENT, node]
    if node != ABSENT and tree[AFTER, node] > node + 1:
        covered = 0.0
        for category in likely:
            covered += scores[category] * (node <= category < tree[AFTER, node])
        if node == best or _DOMINANT * covered > 1:
            first, probability = node, covered
    answer[0], total = ties[first] == IS_NAME, total if ties[first] else total / _UNTIED
    # The first three are listed down to a thousandth, and the rest down to a hundredth.
    while answer[1] < MOST_LISTED and (1000 if answer[1] < 3 else 100) * probability >= total:
        answer[2 + 2 * answer[1]], answer[3 + 2 * answer[1]] = first, int(1000 * probability / total)
        answer[1] += 1
        scores[first], probability = 0, 0.0
        for category in likely:
            if scores[category] > probability:
                first, probability = category, scores[category]
    for category in likely:
        scores[category] = 0
