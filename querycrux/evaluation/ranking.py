"""How well a model ranks a catalogue, with no engine: a plan is followed in memory."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from querycrux.base.kernels import Floats, Ints, key_of
from querycrux.base.roles import CATEGORY, PRICE
from querycrux.evaluation.ranking_index import NONE, TitleIndex, postings
from querycrux.evaluation.ranking_judgements import Judgements
from querycrux.model import Model
from querycrux.readers.catalog import Product
from querycrux.search.describe import WORD_PARTS, Description
from querycrux.search.fields import check_fields
from querycrux.search.plan import Condition, Described, Plan, Range, Text, Value, Word
from querycrux.search.planning import search_plan

PAGE = 10


def ndcg(page: Sequence[str], gains: Mapping[str, float]) -> float:
    """NDCG@10 of the ids on a page. A product that nobody judged counts as irrelevant, and so does a repeat."""

    def discounted(found: Sequence[float]) -> float:
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(found[:PAGE]))

    ideal = discounted(sorted(gains.values(), reverse=True))
    found = [0 if product in page[:rank] else gains.get(product, 0) for rank, product in enumerate(page)]
    return discounted(found) / ideal if ideal else 0


class Shelf:
    """A catalogue with its titles, attributes and categories indexed, and any descriptions. Prices don't filter."""

    def __init__(self, products: Sequence[Product], descriptions: Sequence[Description] = ()) -> None:
        self.ids = [product.id or product.title for product in products]
        self.titles = TitleIndex([product.title for product in products])
        cells = ((key, at) for at, product in enumerate(products) for key in _keys(product))
        words = (
            (f".{part}={word}", at)
            for at, some in enumerate(descriptions)
            for part in WORD_PARTS
            for word in some.get(part, ())
        )
        self._keywords = postings(chain(cells, words))
        numbers: dict[str, list[tuple[float, int]]] = {}
        for at, description in enumerate(descriptions):
            for part in description.keys() - WORD_PARTS:
                values = [description[part]] if part == PRICE else description[part]
                numbers.setdefault(f"described.{part}", []).extend((value, at) for value in values)
        self._numbers = {part: np.array(sorted(pairs)).T.copy() for part, pairs in numbers.items()}
        self._fields = check_fields({"text": "title", "described": "described"})

    @classmethod
    def of(cls, products: Sequence[Product], judgements: Judgements, most: int = 100_000) -> "Shelf":
        """Every judged product, among a stable sample of the rest."""
        judged = set(chain.from_iterable(judgements.values()))

        def turn(product: Product) -> tuple[bool, int]:
            return (product.id or product.title) not in judged, key_of(product.title)

        return cls(products if len(products) <= most else heapq.nsmallest(max(most, len(judged)), products, key=turn))

    def ndcg(self, model: Model | None, judgements: Judgements) -> list[float]:
        """A score for each query, in the order of `judgements`. Without a model, it is that of plain BM25."""
        plans = map(search_plan, model.parse_many(judgements)) if model else (Plan((Word(q, 1),)) for q in judgements)
        pages = ([self.ids[at] for at in self.top(plan)] for plan in plans)
        return [ndcg(page, gains) for page, gains in zip(pages, judgements.values(), strict=True)]

    def top(self, plan: Plan, count: int = PAGE) -> Ints:
        """The positions of the best products."""
        scores, boosts = np.zeros((2, len(self.ids)), np.float32)
        for word in plan.words:
            for titles, own in self.titles.scores(word.text) if word.weight else ():
                scores[titles] += word.weight * own
            scores += (points := self._points(word))
            for boost in word.boosts:
                meeting = self.meeting(boost.condition)
                boosts[meeting[points[meeting] > 0]] += boost.points
        for boost in plan.boosts:
            (scores if boost.finds else boosts)[self.meeting(boost.condition)] += boost.points
        is_shown = scores > 0 if plan.words else np.ones(len(scores), bool)
        for condition in plan.exclusions:
            is_shown[self.meeting(condition)] = False
        shown = np.flatnonzero(is_shown)
        totals = scores[shown] + boosts[shown]
        if len(shown) > count:
            is_good = totals >= np.partition(totals, -count)[-count]
            shown, totals = shown[is_good], totals[is_good]
        return shown[np.argsort(-totals, kind="stable")[:count]]

    def _points(self, word: Word) -> Floats:
        points = np.zeros(len(self.ids), np.float32)
        for synonym, earned in reversed(word.synonyms):
            points[self.titles.holding(synonym)] = earned
        points[self.meeting(Text(word.forms))] = word.points
        return points

    def meeting(self, condition: Condition) -> Ints:
        """The positions of the products that meet a condition, perhaps with repeats."""
        match condition:
            case Text(any_of, slop):
                found = [self.titles.holding(phrase, slop) for phrase in any_of]
            case Value(field, any_of):
                found = [self._keywords.get(f"{field}={value}", NONE) for value in any_of]
            case Described(part, any_of):
                found = [self._keywords.get(f".{part}={word}", NONE) for word in any_of]
            case Range() if (within := self._fields.ranged(condition, False)) and within.field in self._numbers:
                values, owners = self._numbers[within.field]
                low, high = within.min or -math.inf, math.inf if within.max is None else within.max
                found = [owners[values.searchsorted(low) : values.searchsorted(high, "right")].astype(np.int64)]
            case _:
                found = []
        return np.concatenate([NONE, *found])


def _keys(product: Product) -> Iterator[str]:
    yield from (f"{label}={cell}" for label, cell in product.attributes)
    for steps in (path.split(" > ") for path in product.categories):
        yield from (f"{CATEGORY}={' > '.join(steps[: depth + 1])}" for depth in range(len(steps)))
