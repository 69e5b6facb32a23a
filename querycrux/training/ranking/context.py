"""The words that tell a phone from a title that only mentions one."""

from collections import Counter, defaultdict

import numpy as np

from querycrux.training.ranking.titles import Titles

MOST_COMPANY, MOST_RIVALS = 6, 6
LEAST_LIFT = 0.1
_DOUBT = 3  # titles' worth of belief that a word tells nothing


def company(titles: Titles) -> dict[int, list[int]]:
    """For each head, the words that most raise the chance that a title which holds it has it as its head."""
    found, by_word = {}, titles.holds.tocsc()
    for head in np.unique(titles.heads[titles.heads >= 0]).tolist():
        holders = by_word.indices[by_word.indptr[head] : by_word.indptr[head + 1]]
        is_head = titles.heads[holders] == head
        if (usual := (is_head.sum() + 0.1) / (len(holders) + 0.2)) > 1 - LEAST_LIFT:
            continue
        rows = titles.holds[holders]
        words, places, together = np.unique(rows.indices, return_inverse=True, return_counts=True)
        as_head = np.bincount(places, np.repeat(is_head, np.diff(rows.indptr)))
        lift = (as_head + _DOUBT * usual) / (together + _DOUBT) - usual
        best = np.argsort(-lift * together, kind="stable")
        best = best[(lift[best] > LEAST_LIFT) & (together[best] > 1)]
        found[head] = [word for word in words[best[: 3 * MOST_COMPANY]].tolist() if titles.words[word].isalpha()][
            :MOST_COMPANY
        ]
    return found


def rivals(titles: Titles) -> dict[int, list[int]]:
    """For each word, the heads that most often come right after it."""
    following: dict[int, Counter[int]] = defaultdict(Counter)
    for word, head in zip(titles.before_heads.tolist(), titles.heads.tolist(), strict=True):
        if 0 <= word != head:
            following[word][head] += 1
    return {word: [head for head, _ in heads.most_common(MOST_RIVALS)] for word, heads in following.items()}
