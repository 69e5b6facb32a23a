"""From the CRF's and the network's scores to one central product, and a role for every other span."""

from typing import NamedTuple

import numpy as np

from querycrux.attention.judge import CENTRAL, FIRST_ROLE, VALID
from querycrux.base.compiling import helper, kernel
from querycrux.base.kernels import ABSENT, Floats, Ints, mix
from querycrux.base.roles import ROLES
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT, is_listed
from querycrux.tagging.tagger import Proposals
from querycrux.text.tokens import KEY

# A calibration has a row for each question. Its columns weigh two pieces of evidence, and add a constant.
IS_CENTRAL, IS_VALID, IS_RIGHT = range(3)
CENTRAL_RANK = 2  # above any probability, so that no overlapping span displaces the central product
UNCALIBRATED = np.array([[1, 0.2, 0], [0.6, 0.4, 0], [1, 0, 0]], np.float32)
_WANTED, _OTHER, _REFUSED, _ALSO = range(len(ROLES))


class Decision(NamedTuple):
    centrals: Ints  # for each text, the span that it wants, or ABSENT
    heads: np.ndarray  # and the belief in that span's head
    shares: np.ndarray  # for each span, its share of the belief in being central
    ranks: Floats  # its rank against the spans that it overlaps
    confidences: Floats
    roles: Ints


def decide(proposals: Proposals, logits: Floats, product: int, calibration: Floats, brevity: float) -> Decision:
    """`product` is that label's position, and `brevity` the cost of each token of an unlisted name past its second."""
    batch, listed, spans, proposed = proposals
    return Decision(*_decide(batch.tokens.table, listed, spans, proposed, logits, product, calibration, brevity))


@kernel
def _decide(
    table: Ints, listed: Ints, spans: Ints, proposed: Floats, logits: Floats, product: int, weights: Floats, cut: float
) -> tuple[Ints, np.ndarray, np.ndarray, Floats, Floats, Ints]:
    names = _names(table, spans)
    centrals, heads, shares = _choose(spans, names, proposed, logits, product, weights)
    sureness = _settle(spans, listed, centrals, heads, shares, weights, cut)
    ranks, confidences, roles = _roles(spans, names, proposed, logits, product, weights, centrals, sureness)
    return centrals, heads, shares, ranks, confidences, roles


@helper
def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return np.log(bounded / (1 - bounded))


@helper
def _weigh(weights: Floats, first: float, second: float) -> float:
    return 1 / (1 + np.exp(-(weights[0] * first + weights[1] * second + weights[2])))


@helper
def _names(table: Ints, spans: Ints) -> Ints:
    """A key that the spans with the same words share."""
    names = np.zeros(len(spans), np.int64)
    for span in range(len(spans)):
        for token in range(spans[span, FIRST], spans[span, AFTER]):
            names[span] = mix(names[span], table[token, KEY])
    return names


@helper
def _choose(
    spans: Ints, names: Ints, proposed: Floats, logits: Floats, product: int, calibration: Floats
) -> tuple[Ints, np.ndarray, np.ndarray]:
    texts, weights = len(logits) - len(spans), calibration[IS_CENTRAL]
    centrals, heads, shares = np.empty(texts, np.int64), np.zeros(texts, np.float64), np.zeros(len(spans), np.float64)
    after = 0
    for text in range(texts):
        first, none, centrals[text] = after, 1.0, ABSENT
        total = none
        while after < len(spans) and spans[after, TEXT] == text:
            if spans[after, LABEL] == product:
                lead = logits[after, CENTRAL] - logits[len(spans) + text, CENTRAL]
                shares[after] = np.exp(weights[0] * lead + weights[1] * np.log(proposed[after]) + weights[2])
                total += shares[after]
            after += 1
        # Candidates that end together, or repeat one name, are nearly one answer, so they back each other.
        best = 0.0
        for span in range(first, after):
            if shares[span] > 0:
                head = 0.0
                for rival in range(first, after):
                    if names[rival] == names[span] or spans[rival, AFTER] == spans[span, AFTER]:
                        head += shares[rival]
                if head + shares[span] > best and total > 2 * none:
                    best = head + shares[span]
                    centrals[text], heads[text] = span, head / total
        for span in range(first, after):
            shares[span] /= total
    return centrals, heads, shares


@helper
def _settle(
    spans: Ints,
    listed: Ints,
    centrals: Ints,
    heads: np.ndarray,
    shares: np.ndarray,
    calibration: Floats,
    brevity: float,
) -> np.ndarray:
    """Cuts each unlisted central product back to its likeliest short name, and gives the confidence in each."""
    sureness = np.zeros(len(centrals), np.float64)
    for text, central in enumerate(centrals):
        if central == ABSENT:
            continue
        sureness[text] = _weigh(calibration[IS_RIGHT], log_odds(heads[text]), log_odds(shares[central]))
        best = -1e30
        for span in range(central, len(spans) if brevity and not is_listed(listed, spans[central]) else 0):
            if spans[span, FIRST] >= spans[central, AFTER]:
                break
            if shares[span] > 0 and spans[span, AFTER] == spans[central, AFTER]:
                length = spans[span, AFTER] - spans[span, FIRST]
                odds = np.log(shares[span]) - brevity * length
                if odds > best and (length > 1 or span == central):  # one character is a fragment of a name
                    centrals[text], best = span, odds
    return sureness


@helper
def _roles(
    spans: Ints,
    names: Ints,
    proposed: Floats,
    logits: Floats,
    product: int,
    calibration: Floats,
    centrals: Ints,
    sureness: np.ndarray,
) -> tuple[Floats, Floats, Ints]:
    ranks, confidences = np.empty(len(spans), np.float32), np.empty(len(spans), np.float32)
    roles, odds = np.zeros(len(spans), np.int64), np.zeros(len(ROLES), np.float64)
    for span in range(len(spans)):
        central = centrals[spans[span, TEXT]]
        if span == central:
            ranks[span], confidences[span] = CENTRAL_RANK, sureness[spans[span, TEXT]]
            continue
        total = 0.0
        for role in range(len(odds)):
            odds[role] = np.exp(min(logits[span, FIRST_ROLE + role], 60.0))
            total += odds[role]
        # Only the central product is plainly wanted, at each of its mentions, and further ones come after it.
        if spans[span, LABEL] == product and central != ABSENT and names[span] == names[central]:
            odds[_WANTED], odds[_OTHER], odds[_ALSO] = total - odds[_REFUSED], 0.0, 0.0
        elif spans[span, LABEL] == product:
            odds[_OTHER], odds[_WANTED] = odds[_OTHER] + odds[_WANTED], 0.0
            if central == ABSENT or span < central:
                odds[_OTHER], odds[_ALSO] = odds[_OTHER] + odds[_ALSO], 0.0
        else:
            odds[_WANTED], odds[_ALSO] = odds[_WANTED] + odds[_ALSO], 0.0
        for role in range(len(odds)):
            if odds[role] > odds[roles[span]]:
                roles[span] = role
        ranks[span] = _weigh(calibration[IS_VALID], logits[span, VALID], log_odds(proposed[span]))
        confidences[span] = ranks[span] * odds[roles[span]] / total
    return ranks, confidences, roles
