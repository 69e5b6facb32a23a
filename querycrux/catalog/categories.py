"""The shop's category tree, and a sparse linear classifier that places a query in it."""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import ABSENT, Arrays, Floats, Ints, find_key, mix, read_arrays
from querycrux.text.tokens import END, KEY, START, Tokens

TREE_FILE, WEIGHTS_FILE = "categories.json", "categories.npz"
MOST_LISTED, LONGEST_PHRASE = 5, 8
# A phrase has a row of votes for wherever it stands, and one for when it is the head: the end of the product's name.
# Any other word has a third, for branches of the tree, which counts only for the categories that the head votes for.
ANYWHERE, AT_HEAD, BESIDE_HEAD = 1, 2, 3
# How a product's name is tied to a category: it fits there, ends with the category's name, or is that name.
FITS, ENDS_WITH, IS_NAME = 1, 2, 3
# A vote is one integer: the category, the tie, and a weight in tenths of a nat.
CATEGORY_SHIFT, TIE_SHIFT, TENTHS = 10, 8, 255
SILENT = 0  # the stem of a token that is passed over, such as a hyphen

_OUTSIDE = 0.7  # a word outside the product's name, against one inside it
_NONE, _TIE = 3.5, 2.5  # the score of "nothing that this shop sells", and what each degree of tie takes from it
_UNTIED = 0.75  # other words alone never make a category sure
_DOMINANT = 0.6  # with this share of a named parent's probability, a child is the answer in its place
_NEGLIGIBLE = 8.0


class Node(NamedTuple):
    path: str
    id: str | None
    below: list[str]  # the names of the categories under it that hold products


class Classifier:
    """`nodes` are in depth-first order, so each one's descendants follow it."""

    def __init__(self, nodes: list[Node], arrays: Arrays, sharpness: float = 1.0) -> None:
        self.nodes, self.arrays, self.sharpness = nodes, arrays, sharpness
        self._tables = [arrays[name] for name in ("word_index", "words", "row_index", "rows", "votes", "tree")]

    def save(self, folder: Path) -> None:
        tree = {"nodes": self.nodes, "sharpness": self.sharpness}
        (folder / TREE_FILE).write_text(json.dumps(tree, ensure_ascii=False), encoding="utf-8")
        np.savez(folder / WEIGHTS_FILE, allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        tree = json.loads((folder / TREE_FILE).read_bytes())
        return cls([Node(*node) for node in tree["nodes"]], read_arrays(folder / WEIGHTS_FILE), tree["sharpness"])

    def __call__(self, tokens: Tokens, asks: list[int]) -> list[list[int]]:
        """Each ask is laid out as: a text's position, its product's start and end, a count, then that many stretches
        to ignore, each a start and an end.

        Each answer is: whether the product is the first category's very name, a count, then that many categories, each
        a position in `nodes` and a confidence in thousandths.
        """
        return _classify(*self._tables, self.sharpness, tokens.bounds, tokens.table, np.array(asks, np.int64)).tolist()


@kernel
def _classify(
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
    answers = np.zeros((len(asks) // 4, 2 + 2 * MOST_LISTED), np.int64)
    stems, weights = np.zeros(len(table), np.int64), np.zeros(len(table), np.float32)
    scores, ties = np.zeros(len(tree), np.float32), np.zeros(len(tree), np.int64)
    voted = np.zeros(len(tree) + 1, np.int64)  # their number, then the categories that have a score
    branches, branched = np.zeros_like(scores), np.zeros_like(voted)  # the same for the votes on whole branches
    at = done = 0
    while at < len(asks):
        ask = asks[at : at + 4 + 2 * asks[at + 3]]
        tokens = table[bounds[ask[0]] : bounds[ask[0] + 1]]
        count, first, after = _read(word_index, words, tokens, ask, stems, weights)
        length = 0.0
        for last in range(count):
            key, weight, is_repeated = ANYWHERE, weights[last], False
            for other in range(count):
                is_repeated |= stems[other] == stems[last] and (weights[other], last) > (weight, other)
            length += 0 if is_repeated else weight**2
            row = find_key(row_index, mix(BESIDE_HEAD, stems[last]))
            if row != ABSENT and weight > 0 and not is_repeated and last != after - 1:
                _add(votes[rows[row] : rows[row + 1]], weight, branches, ties, branched)
            for token in range(last, max(last - LONGEST_PHRASE, -1), -1):
                key, weight = mix(key, stems[token]), min(weight, weights[token])
                row = find_key(row_index, key)
                if row != ABSENT and weight > 0 and not (is_repeated and token == last):
                    _add(votes[rows[row] : rows[row + 1]], weight, scores, ties, voted)
        key, head, is_whole = AT_HEAD, ABSENT, False
        for token in range(after - 1, max(first, after - LONGEST_PHRASE) - 1, -1):
            key = mix(key, stems[token])
            row = find_key(row_index, key)
            if row != ABSENT:
                head, is_whole = row, token == first
        if head != ABSENT:
            _add(votes[rows[head] : rows[head + 1]], np.float32(1), scores, ties, voted)
            for vote in votes[rows[head] : rows[head + 1]]:
                category = node = vote >> CATEGORY_SHIFT
                while node != ABSENT and branched[0]:
                    scores[category] += branches[node]
                    node = tree[node, 0]
        for place in range(1, branched[0] + 1):
            branches[branched[place]] = 0
        branched[0] = 0
        # Words of one query say much the same, so their votes are not simply added.
        scale = sharpness / 10 / math.sqrt(max(length, 1.0))
        _answer(tree, scale, scores, ties, voted, answers[done])
        answers[done, 0] &= is_whole
        at, done = at + len(ask), done + 1
    return answers[:done]


@helper
def _read(word_index: Ints, words: Ints, tokens: Ints, ask: Ints, stems: Ints, weights: Floats) -> tuple[int, int, int]:
    """Fills in each word's stem and weight. Gives their number, and the range of those in the product's name."""
    count = first = after = 0
    for token in range(len(tokens)):
        word = find_key(word_index, tokens[token, KEY])
        stem, weight = (tokens[token, KEY], 0.5) if word == ABSENT else (words[word, 0], words[word, 1] / 100)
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
def _add(votes: Ints, weight: float, scores: Floats, ties: Ints, voted: Ints) -> None:
    for vote in votes:
        category = vote >> CATEGORY_SHIFT
        if scores[category] == 0:
            voted[0] += 1
            voted[voted[0]] = category
        scores[category] += weight * (vote & TENTHS)
        ties[category] |= vote >> TIE_SHIFT & 3


@helper
def _answer(tree: Ints, scale: float, scores: Floats, ties: Ints, voted: Ints, answer: Ints) -> None:
    """Turns scores into probabilities, lists the best, and clears `scores`, `ties` and `voted` for the next query.

    A row of `tree` has a category's parent, the end of its descendants, its log prior in thousandths, and its stock.
    """
    best, most, count = 0, -np.inf, 0
    for at in range(1, voted[0] + 1):
        category = voted[at]
        scores[category] = scale * scores[category] + tree[category, 2] / 1000
        if scores[category] > most:
            best, most = category, scores[category]
    total = math.exp(10 * scale * (_NONE - _TIE * min(ties[best], ENDS_WITH)) - most) if voted[0] else 1.0
    for at in range(1, voted[0] + 1):
        category = voted[at]
        if scores[category] > most - _NEGLIGIBLE:
            scores[category] = math.exp(scores[category] - most)
            total += scores[category]
            count += 1
            voted[at], voted[count] = voted[count], category
        else:
            scores[category] = 0
    # A category that the query names covers its descendants, unless the other words have picked one of them.
    first, probability, node = best, 1.0, best if count else ABSENT
    while node != ABSENT:
        if ties[node] >= ENDS_WITH or (node == best and not tree[node, 3]):
            covered = 0.0
            for at in range(1, count + 1):
                covered += scores[voted[at]] if node <= voted[at] < tree[node, 1] else 0
            if node == best or _DOMINANT * covered > 1:
                first, probability = node, covered
            break
        node = tree[node, 0]
    answer[0], total = ties[first] == IS_NAME, total if ties[first] else total / _UNTIED
    while count and answer[1] < MOST_LISTED and 1000 * probability >= total:
        answer[2 + 2 * answer[1]], answer[3 + 2 * answer[1]] = first, int(1000 * probability / total)
        answer[1] += 1
        scores[first], probability = 0, 0.0
        for at in range(1, count + 1):
            if scores[voted[at]] > probability:
                first, probability = voted[at], scores[voted[at]]
    for at in range(1, voted[0] + 1):
        scores[voted[at]] = ties[voted[at]] = 0
    voted[0] = 0
