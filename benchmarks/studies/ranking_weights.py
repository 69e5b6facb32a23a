"""Fits the weights of querycrux/search/weights.py on half of the judged queries, and prints them for that file.

Each pair of products that a query's judgements put in order counts by what swapping them would cost in NDCG.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.corpora import Corpora
from benchmarks.judged import SETS, Judged, is_held_out
from querycrux import Result, search_plan
from querycrux.evaluation.ranking import Shelf
from querycrux.readers.catalog import read_catalog
from querycrux.readers.files import Tally
from querycrux.search import constraints
from querycrux.search.describe import describe_products
from querycrux.search.plan import Boost, Described, Text
from querycrux.search.scoring import Scoring, wordiness
from querycrux.search.terms import Reading
from querycrux.search.weights import KEYWORDS, LEVELS, SENTENCES, Weights

CANDIDATES, ROUNDS = 60, 3
SHARES = {"homedepot": 0.42, "crowdflower": 0.28, "chatshop": 0.3}
NEGATIVE = {"word_aside", "rival"}
FROM_SENTENCES = {"category", "about", "about_head"}  # no shop with judged keywords has categories
RIDGE, LASSO = 2e-3, 1e-4  # few weights, and small ones, carry over to other shops
SCALE = 4  # points for each unit of log odds, so that a word's own score weighs about 1
COUNT = len(Weights._fields)
# Scoring is linear in the weights, so with a unit vector for each it gives how much of each there is.
UNITS = Weights(*np.eye(COUNT, dtype=np.float32))


class Evidence(NamedTuple):
    """For each query and candidate product."""

    amounts: np.ndarray  # of each weight: without descriptions, and with them
    gains: np.ndarray  # over the best possible DCG
    wordiness: np.ndarray
    held_out: np.ndarray


def _amounts(result: Result, shelf: Shelf, candidates: np.ndarray) -> tuple[np.ndarray, float]:
    reading = Reading(result, result.ranking)
    scoring = Scoring(result, reading, result.ranking, UNITS)
    amounts = np.zeros((2, len(candidates), COUNT), np.float32)

    def among(products: np.ndarray, values: Any = 1) -> np.ndarray:
        dense = np.zeros(len(shelf.ids), np.float32)
        dense[products] = values
        return dense[candidates, None]

    def add(boosts: Iterable[Boost], given: Any = 1) -> None:
        for _, condition, points, _ in boosts:
            if np.ndim(points):
                first = int(isinstance(condition, Described))
                amounts[first:] += among(shelf.meeting(condition)) * given * points

    for word in scoring.words():
        for products, scores in shelf.titles.scores(word.text):
            amounts += among(products, scores) * word.weight
        lacking = np.ones((len(candidates), 1), np.float32)
        for forms, points in [(word.forms, word.points), *(((near,), points) for near, points in word.synonyms)]:
            held = among(shelf.meeting(Text(forms))) * lacking
            amounts += held * points
            lacking -= held
        add(word.boosts, 1 - lacking)
    add([*scoring.boosts(), *constraints.boosts(result, reading.refused, UNITS)])
    return amounts, wordiness(reading) / LEVELS


def evidence_of(results: Sequence[Result], shelf: Shelf, judgements: dict[str, dict[str, float]]) -> Evidence:
    amounts = np.zeros((len(results), 2, CANDIDATES, COUNT), np.float32)
    gains, levels = np.zeros((len(results), CANDIDATES), np.float32), np.zeros(len(results), np.float32)
    for at, (result, judged) in enumerate(zip(results, judgements.values(), strict=True)):
        candidates = np.sort(shelf.top(search_plan(result), CANDIDATES))
        amounts[at, :, : len(candidates)], levels[at] = _amounts(result, shelf, candidates)
        best = sum(gain / np.log2(rank + 2) for rank, gain in enumerate(sorted(judged.values(), reverse=True)[:10]))
        gains[at, : len(candidates)] = [judged.get(shelf.ids[product], 0) / best for product in candidates]
    return Evidence(amounts, gains, levels, np.array(list(map(is_held_out, judgements))))


class _Pairs:
    """One set's fitting half, with and without descriptions."""

    def __init__(self, evidence: Evidence, share: float) -> None:
        used = ~evidence.held_out & evidence.gains.any(1)
        amounts = evidence.amounts[used].reshape(-1, CANDIDATES, COUNT)
        self.amounts, self._share = (amounts - amounts.mean(1, keepdims=True)).reshape(-1, COUNT), share
        self._levels = np.repeat(evidence.wordiness[used], 2 * CANDIDATES)
        gains = np.repeat(evidence.gains[used], 2, 0)
        query, good = np.nonzero(gains)
        pair, bad = np.nonzero(gains[query] < gains[query, good][:, None])
        self._all, self._gains = query[pair] * CANDIDATES + np.array([good[pair], bad]), gains.ravel()

    def scores(self, weights: np.ndarray) -> np.ndarray:
        short, long = (self.amounts @ column for column in weights.astype(np.float32))
        return short + (long - short) * self._levels

    def weigh(self, weights: np.ndarray) -> None:
        ranks = np.argsort(np.argsort(-self.scores(weights).reshape(-1, CANDIDATES), kind="stable")).ravel()
        discounts, (good, bad) = np.where(ranks < 12, 1 / np.log2(ranks + 2), 0), self._all
        costs = (self._gains[good] - self._gains[bad]) * np.abs(discounts[good] - discounts[bad])
        costs /= np.sqrt(np.maximum(ranks[good], 10) / 10)  # a product far down is unlikely to reach the page
        self._pairs, self._costs = self._all[:, costs > 0], (costs * self._share / costs.sum())[costs > 0]

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, (good, bad) = self.scores(weights), self._pairs
        odds = np.exp(np.clip(scores[bad] - scores[good], -30, 30))
        pulls = self._costs * odds / (1 + odds)
        slopes = (np.bincount(bad, pulls, len(scores)) - np.bincount(good, pulls, len(scores))).astype(np.float32)
        gradient = [(slopes * part) @ self.amounts for part in (1 - self._levels, self._levels)]
        return self._costs @ np.log1p(odds), np.array(gradient)


def fit(evidence: dict[str, Evidence]) -> np.ndarray:
    """The weights for keywords, and those for sentences."""
    sets = [_Pairs(some, SHARES[name]) for name, some in evidence.items()]
    signs = np.array([-1 if name in NEGATIVE else 1 for name in Weights._fields])
    units = signs / (np.max([np.sqrt(np.square(pairs.amounts).mean(0)) for pairs in sets], 0) + 0.02)

    def penalised(sizes: np.ndarray) -> tuple[float, np.ndarray]:
        losses, gradients = zip(*(pairs.loss(sizes.reshape(2, -1) * units) for pairs in sets), strict=True)
        penalty = RIDGE * sizes @ sizes + LASSO * sizes.sum()
        return 10 * (sum(losses) + penalty), 10 * ((sum(gradients) * units).ravel() + 2 * RIDGE * sizes + LASSO)

    weights = np.array([KEYWORDS, SENTENCES]) / SCALE
    for _ in range(ROUNDS):
        for pairs in sets:
            pairs.weigh(weights)
        start = np.maximum(weights / units, 0).ravel()
        found = minimize(penalised, start, jac=True, bounds=[(0, None)] * len(start), options={"maxiter": 25})
        weights = found.x.reshape(2, -1) * units
    shared = [name in FROM_SENTENCES for name in Weights._fields]
    weights[0, shared] = weights[1, shared]
    return weights * SCALE


def _gathered(judged: Judged, corpora: Corpora) -> Evidence:
    model, judgements = judged.model(corpora), judged.judgements(corpora)
    products = list(read_catalog(judged.catalogue(corpora), {}, Tally()))
    return evidence_of(model.parse_many(judgements), Shelf(products, describe_products(model, products)), judgements)


def run(corpora: Corpora) -> None:
    weights = fit({judged.name: _gathered(judged, corpora) for judged in SETS if judged.name in SHARES})
    for name, (short, long) in zip(Weights._fields, weights.T.round(2) + 0, strict=True):
        print(f'    "{name}": ({short:g}, {long:g}),')
