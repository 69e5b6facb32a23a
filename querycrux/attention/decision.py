"""From the CRF's and the network's scores to one central product, and a role for every other span."""

import numpy as np

from querycrux.attention.network import CENTRAL, FIRST_ROLE, VALID, is_listed
from querycrux.base.kernels import ABSENT, Floats, Ints, kernel, mix
from querycrux.tagging.crf import AFTER, FIRST, LABEL, TEXT
from querycrux.text.tokens import KEY

# A calibration has a row for each question. Its columns weigh two pieces of evidence, and add a constant.
IS_CENTRAL, IS_VALID, IS_RIGHT = range(3)
CENTRAL_RANK = 2  # above any probability, so that no overlapping span displaces the central product
UNCALIBRATED = np.array([[1, 0.2, 0], [0.6, 0.4, 0], [1, 0, 0]], np.float32)


@kernel
def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-5), 1 - 1e-5)
    return np.log(bounded / (1 - bounded))


@kernel
def _weigh(weights: Floats, first: float, second: float) -> float:
    return 1 / (1 + np.exp(-(weights[0] * first + weights[1] * second + weights[2])))


@kernel
def _name(table: Ints, span: Ints) -> int:
    name = 0
    for token in range(span[FIRST], span[AFTER]):
        name = mix(name, table[token, KEY])
    return name


@kernel
def choose_centrals(
    table: Ints, spans: Ints, proposed: Floats, logits: Floats, product: int, weights: Floats
) -> tuple[Ints, np.ndarray, np.ndarray]:
    """For each text: the central span or ABSENT, and the belief in its head. For each span: its share of belief."""
    texts = len(logits) - len(spans)
    centrals, heads = np.full(texts, ABSENT), np.zeros(texts)
    shares, names = np.zeros(len(spans)), np.zeros(len(spans), np.int64)
    after = 0
    for text in range(texts):
        first, none = after, 1.0
        total = none
        while after < len(spans) and spans[after, TEXT] == text:
            if spans[after, LABEL] == product:
                lead = logits[after, CENTRAL] - logits[len(spans) + text, CENTRAL]
                shares[after] = np.exp(weights[0] * lead + weights[1] * np.log(proposed[after]) + weights[2])
                names[after] = _name(table, spans[after])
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
        shares[first:after] /= total
    return centrals, heads, shares


@kernel
def _trimmed(spans: Ints, shares: np.ndarray, central: int, brevity: float) -> int:
    """The likeliest product that ends where the central does, when each token past the second costs `brevity`."""
    best, best_odds = central, 0.0
    for span in range(central, len(spans)):
        if spans[span, FIRST] >= spans[central, AFTER]:
            break
        if shares[span] > 0 and spans[span, AFTER] == spans[central, AFTER]:
            odds = np.log(shares[span]) - brevity * max(2, spans[span, AFTER] - spans[span, FIRST])
            if span == central or odds > best_odds:
                best, best_odds = span, odds
    return best


@kernel
def decide(
    table: Ints,
    listed: Ints,
    spans: Ints,
    proposed: Floats,
    logits: Floats,
    product: int,
    calibration: Floats,
    brevity: float,
) -> tuple[Floats, Floats, Ints]:
    """For each span: its rank against those that it overlaps, its confidence and its role."""
    centrals, heads, shares = choose_centrals(table, spans, proposed, logits, product, calibration[IS_CENTRAL])
    sureness = np.zeros(len(centrals))
    for text in np.flatnonzero(centrals != ABSENT):
        central = centrals[text]
        sureness[text] = _weigh(calibration[IS_RIGHT], log_odds(heads[text]), log_odds(shares[central]))
        if brevity and not is_listed(listed, spans[central]):  # a name in the lexicon is never cut
            centrals[text] = _trimmed(spans, shares, central, brevity)
    ranks, confidences = np.empty(len(spans), np.float32), np.empty(len(spans), np.float32)
    roles = np.empty(len(spans), np.int64)
    for span in range(len(spans)):
        text = spans[span, TEXT]
        central = centrals[text]
        if span == central:
            ranks[span], confidences[span], roles[span] = CENTRAL_RANK, sureness[text], 0
            continue
        odds = np.exp(logits[span, FIRST_ROLE:] - logits[span, FIRST_ROLE:].max())
        if spans[span, LABEL] == product:  # only the central product is wanted, at each of its mentions
            if central != ABSENT and _name(table, spans[span]) == _name(table, spans[central]):
                odds[0] += odds[1]
                odds[1] = 0
            else:
                odds[1] += odds[0]
                odds[0] = 0
        roles[span] = odds.argmax()
        ranks[span] = _weigh(calibration[IS_VALID], logits[span, VALID], log_odds(proposed[span]))
        confidences[span] = ranks[span] * odds[roles[span]] / odds.sum()
    return ranks, confidences, roles
