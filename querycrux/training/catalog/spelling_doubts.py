"""Finds the English words and pairs that may be slips, so that a parse can pass over all the others."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from heapq import nlargest
from math import log

from querycrux.languages.en.spelling import CAUTION, REAL_WORD
from querycrux.languages.en.vocabulary import STRAY_SPACE, Vocabulary, stem
from querycrux.training.catalog.spelling import ENOUGH_SEARCHES

Pair = tuple[str, str]

_RARER = 8  # how many times commoner a word is than any one of its slips, at least
_SELDOM = 12.0  # a word that costs more is looked at whenever it comes, if it is a slip in any company
_MAX_MEANT, _MAX_PAIRS = 30_000, 30_000


def recurring_slips(counts: Counter[str], pairs: Counter[Pair], right: Container[str]) -> set[str]:
    """Titles and logs have slips too. One shows by a far commoner word like it, which keeps the same company."""
    total = counts.total() + 1
    costs = {word: -log(count / total) for word, count in counts.most_common(_MAX_MEANT) if count > _RARER}
    vocabulary, company = Vocabulary(Vocabulary.arrays(costs, {}, (), {})), defaultdict(set)
    for first, second in pairs:
        company[first].add(second)
        company[second].add(first)
    return {
        typed
        for typed, count in counts.items()
        if len(typed) > 4 and typed not in right and stem(typed) not in right
        for (meant,), _ in vocabulary.near(typed, 1 + (len(typed) > 7))
        if counts[meant] > _RARER * count
        if 3 * len(company[stem(typed)] & company[stem(meant)]) >= len(company[stem(typed)])
    }


def doubts(
    vocabulary: Vocabulary, pairs: Counter[Pair], named: Container[str], dictionary: Container[str]
) -> tuple[list[str], list[Pair]]:
    """The known words that may be slips anywhere, and the pairs in which one is: `water heather`, `micro wave`.

    The `named` words, which are those of the shop's terms, are doubted only in pairs.
    """
    phrases, doubted, likelihoods = _Phrases(vocabulary, pairs), [], dict[Pair, float]()
    for typed, cost in vocabulary.costs.items():
        # A real word is only ever mended to fit one of the shop's phrases.
        rivals = phrases.vocabulary if typed in dictionary else vocabulary
        readings = rivals.near(typed, 1 + (len(typed) > 5)) if len(typed) > 2 else []
        found = {pair: chance for (meant,), rival in readings for pair, chance in phrases.spoiled(typed, meant, rival)}
        if typed not in named and (
            (found and cost > _SELDOM)
            or any(rival + CAUTION < cost for _, rival in readings + vocabulary.parted(typed))
        ):
            doubted.append(typed)
        else:
            likelihoods |= found
        if typed in named or stem(typed) in phrases.beside:
            likelihoods |= dict.fromkeys(_halves(vocabulary, typed), -cost - STRAY_SPACE)
    return doubted, nlargest(_MAX_PAIRS, likelihoods, key=likelihoods.__getitem__)


class _Phrases:
    """The pairs of words that the shop's texts repeat."""

    def __init__(self, whole: Vocabulary, pairs: Counter[Pair]) -> None:
        self._whole, self._forms = whole, defaultdict(list)
        for word in whole.costs:
            self._forms[stem(word)].append(word)
        # For each stem, closest first: the affinity, the other stem, and whether that one comes before.
        self.beside: defaultdict[str, list[tuple[float, str, bool]]] = defaultdict(list)
        for (first, second), count in pairs.items():
            if count >= ENOUGH_SEARCHES:
                affinity = whole.affinity(first, second)
                self.beside[first].append((affinity, second, False))
                self.beside[second].append((affinity, first, True))
        for neighbours in self.beside.values():
            neighbours.sort(reverse=True)
        costs = {word: cost for word, cost in whole.costs.items() if stem(word) in self.beside}
        self.vocabulary = Vocabulary(Vocabulary.arrays(costs, dict.fromkeys(costs, 100), (), {}))

    def spoiled(self, typed: str, meant: str, rival: float) -> Iterator[tuple[Pair, float]]:
        """Each pair in which `typed` is a slip for `meant`, which costs `rival` so, with the pair's log-likelihood."""
        costs = self._whole.costs
        for affinity, other, is_before in self.beside.get(stem(meant), ()):
            if (gain := costs[typed] + affinity - rival - REAL_WORD - CAUTION) <= 0:
                break
            for form in self._forms[other]:
                pair = (form, typed) if is_before else (typed, form)
                if gain > self._whole.affinity(*pair):
                    yield pair, affinity - rival - costs[form]


def _halves(vocabulary: Vocabulary, word: str) -> Iterator[Pair]:
    """The ways to part a word that are less likely than a stray space."""
    costs = vocabulary.costs
    for at in range(2, len(word) - 1):
        if (first := word[:at]) in costs and (second := word[at:]) in costs:
            apart = costs[first] + costs[second] - vocabulary.affinity(first, second)
            if costs[word] + STRAY_SPACE < apart:
                yield first, second
