"""Part numbers such as t25, dcb205-2 and type-c are several tokens each, and no span may cut one."""

import numpy as np

from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import Ints
from querycrux.tagging.crf import AFTER, FIRST
from querycrux.tagging.tagger import Proposals
from querycrux.text.tokens import DIGITS, END, JOINER, LETTERS, SCRIPT, START

LEAST_WORD = 3  # letters; a listed word this long may stand against a number, as in nike42


def without_cuts(proposals: Proposals) -> Proposals:
    batch, listed, spans, probabilities = proposals
    whole, is_all = _whole(batch.tokens.table, batch.matches, spans)
    return proposals if is_all else Proposals(batch, listed, spans[whole], probabilities[whole])


@helper
def _is_code(table: Ints, token: int) -> bool:
    return table[token, SCRIPT] == DIGITS or table[token, END] - table[token, START] == 1


@helper
def _touch(table: Ints, left: int) -> bool:
    return table[left, END] == table[left + 1, START] and table[left + 1, SCRIPT] != 0


@kernel
def _whole(table: Ints, matches: Ints, spans: Ints) -> tuple[np.ndarray, bool]:
    """Whether each span is whole, and whether all are."""
    is_inside = np.zeros(len(table) + 1, np.int64)  # for the place before each token
    for left in range(len(table) - 1):
        if (table[left, SCRIPT] == LETTERS or table[left, SCRIPT] == DIGITS) and _touch(table, left):
            if table[left + 1, SCRIPT] != JOINER:
                is_inside[left + 1] = 1
            elif left + 2 < len(table) and _touch(table, left + 1) and table[left + 2, SCRIPT] != JOINER:
                is_inside[left + 1] = is_inside[left + 2] = _is_code(table, left) or _is_code(table, left + 2)
    for match in range(len(matches)):
        first, last = matches[match, 0], matches[match, 1] - 1
        if table[first, SCRIPT] == LETTERS and table[first, END] - table[first, START] >= LEAST_WORD:
            is_inside[first] = 0
        if table[last, SCRIPT] == LETTERS and table[last, END] - table[last, START] >= LEAST_WORD:
            is_inside[last + 1] = 0
    whole, is_all = np.zeros(len(spans), np.bool_), True
    for span in range(len(spans)):
        whole[span] = not (is_inside[spans[span, FIRST]] or is_inside[spans[span, AFTER]])
        is_all &= whole[span]
    return whole, is_all
