"""Whether a candidate may replace the current model, and what would change if it did."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from querycrux.base.examples import Domain, Example
from querycrux.catalog.categories import TREE_FILE, Classifier
from querycrux.evaluation.differences import OPTIONAL, RULES, Change, gained, in_words, is_sure
from querycrux.evaluation.scoring import score
from querycrux.evaluation.significance import surely_exceeds, surely_falls, weight
from querycrux.model import Model
from querycrux.result import Result
from querycrux.text.normalize import MAX_QUERY_LENGTH, squeeze
from querycrux.text.privacy import LEAST_SEARCHES
from querycrux.training.data.sampling import draw
from querycrux.training.params import Gate

COMPARED_TERMS, LISTED_CHANGES = 1_000, 30
MEANINGS = {
    "right": "test rows whose central product, or lack of one, is right",
    "central": "test rows with a wanted product in which that product is found",
    "span_f1": "F1 of the test rows' spans, with their labels and roles",
    "click_agreement": "held-out clicks on something that names the central product",
    "ndcg_judgements": "NDCG@10 of the ranking, by the judgements",
    "ndcg_clicks": "NDCG@10 of the ranking, by the held-out clicks",
    "unsure_share": "logged queries with no sure answer",
    "overturned_share": "logged queries in which some sure answer would change",
}


class Evidence(NamedTuple):
    """What both models are tried on."""

    test: Sequence[Example] = ()
    traffic: Mapping[str, int] = {}  # each logged query's searches
    clicks: Sequence[tuple[str, str, int]] = ()  # a query, what was clicked and how often; no model learned them
    rankings: Mapping[str, Callable[[Model], Sequence[float]]] = {}  # by figure: a model's NDCG for each query


class Figure(NamedTuple):
    name: str
    meaning: str
    current: float | None  # None for a share of changed answers
    candidate: float
    rows: int
    objection: str = ""


class Verdict(NamedTuple):
    figures: list[Figure]
    changes: list[Change]  # the most searched queries whose answer would change
    new_terms: list[str]

    @property
    def objections(self) -> list[str]:
        return [figure.objection for figure in self.figures if figure.objection]


Answers = tuple[list[Result], list[Result]]  # the current model's, and the candidate's


def judge(current: Model, candidate: Model, evidence: Evidence, params: Gate) -> Verdict:
    def answers(queries: Iterable[str]) -> Answers:
        texts = [query[:MAX_QUERY_LENGTH] for query in queries]
        return current.parse_many(texts), candidate.parse_many(texts)

    test, traffic, clicks, rankings = evidence
    figures = list(_on_test_rows(test, answers(row.text for row in test), candidate.domain, params)) if test else []
    if candidate.domain.is_shop and len(clicked := _by_query(clicks)) >= params.least_queries:
        figures.append(_on_clicks(clicked, answers(clicked), params))
    for name, ndcg in rankings.items():
        if len(before := ndcg(current)):
            figures.append(_paired(name, before, ndcg(candidate), params.tolerance / 2))
    logged, counts = answers(traffic), list(traffic.values())
    overturned = _overturned(logged)
    if traffic:
        figures += _on_traffic(logged, overturned, list(map(weight, counts)), params)
    # The logs may be few, or may miss most of the catalogue, so its own terms are asked too.
    terms = answers(_own_terms(current))
    figures += _by_kind(terms, ("value", "id", "category"), [1.0] * len(terms[0]), "catalog", params)
    return Verdict(figures, *_listed(logged, overturned, counts))


def _paired(
    name: str, before: Sequence[float], after: Sequence[float], tolerance: float, weights: Sequence[float] | None = None
) -> Figure:
    old, new = (float(np.average(scores, weights=weights)) for scores in (before, after))
    return _falling(name, old, new, len(before), new < old - tolerance and surely_falls(before, after, weights))


def _falling(name: str, old: float, new: float, rows: int, refuses: bool) -> Figure:
    objection = f"{name} falls from {old:.3f} to {new:.3f}" * refuses
    return Figure(name, MEANINGS[name], round(old, 3), round(new, 3), rows, objection)


def _on_test_rows(rows: Sequence[Example], answers: Answers, domain: Domain, params: Gate) -> Iterator[Figure]:
    before, after = (
        [score([row], [result], domain) for row, result in zip(rows, results, strict=True)] for results in answers
    )
    for name in ("right", "central"):
        if scored := [at for at, scores in enumerate(before) if name in scores]:
            old, new = ([side[at][name]["value"] for at in scored] for side in (before, after))
            yield _paired(name, old, new, params.tolerance)
    old_f1, new_f1 = (score(rows, results, domain)["span_f1"] for results in answers)
    # A row that rightly has no span has no F1, and counts as wholly right.
    old, new = ([max(scores["span_f1"], scores["sentence"]) for scores in side] for side in (before, after))
    refuses = new_f1 < old_f1 - params.tolerance and surely_falls(old, new)
    yield _falling("span_f1", old_f1, new_f1, len(rows), refuses)


def _by_query(clicks: Iterable[tuple[str, str, int]]) -> dict[str, list[tuple[str, int]]]:
    clicked = defaultdict(list)
    for query, title, count in clicks:
        clicked[query].append((squeeze(title), count))
    return clicked


def _on_clicks(clicked: Mapping[str, list[tuple[str, int]]], answers: Answers, params: Gate) -> Figure:
    def agreement(result: Result, titles: list[tuple[str, int]], total: int) -> float:
        names = {squeeze(result.central.text), squeeze(str(result.central.value))} if result.central else ()
        return sum(count for title, count in titles if any(name in title for name in names)) / total

    totals = [sum(count for _, count in titles) for titles in clicked.values()]
    before, after = (list(map(agreement, results, clicked.values(), totals)) for results in answers)
    return _paired("click_agreement", before, after, params.tolerance, list(map(weight, totals)))


def _overturned(answers: Answers) -> list[list[str]]:
    """For each query, the kinds of sure answer that change. Changing an unsure one is what learning looks like."""
    # A kind that the current model never gives is a new ability, and no change of mind.
    given = {kind for kind, part in OPTIONAL.items() if any(map(part, answers[0]))}
    given |= {"second_item" for old in answers[0] if len(old.items) > 1}
    return [
        sorted({kind for kind, rule in RULES.items() if rule(old, new)} | (gained(old, new) & given))
        for old, new in zip(*answers, strict=True)
    ]


def _on_traffic(answers: Answers, overturned: list[list[str]], weights: list[float], params: Gate) -> list[Figure]:
    old, new = (float(np.average([not is_sure(result) for result in side], weights=weights)) for side in answers)
    share = float(np.average(list(map(bool, overturned)), weights=weights))
    objection = f"sure answers to {share:.0%} of the traffic would change" * (share > params.most_changed)
    figures = [
        _falling("unsure_share", old, new, len(weights), refuses=False),
        Figure("overturned_share", MEANINGS["overturned_share"], None, round(share, 3), len(weights), objection),
        *_by_kind(answers, RULES, weights, "traffic", params),
    ]
    return figures if len(weights) >= params.least_queries else [figure._replace(objection="") for figure in figures]


def _by_kind(answers: Answers, kinds: Iterable[str], weights: list[float], of: str, params: Gate) -> Iterator[Figure]:
    """A kind of answer that few queries have could be wholly wrong, and never show in the share of all traffic."""
    asked = {"traffic": "logged queries", "catalog": "shop's own terms"}[of]
    for kind in kinds:
        found = zip(map(RULES[kind], *answers), weights, strict=True)
        if held := [(changes, heaviness) for changes, heaviness in found if changes is not None]:
            changes, among = zip(*held, strict=True)
            share, noun = float(np.average(changes, weights=among)), kind.replace("_", " ")
            objection = f"the {noun} would change for {share:.0%} of the {asked} that have one"
            meaning = f"of the {asked} with a sure {noun}, those in which it would change"
            refuses = surely_exceeds(changes, among, min(2 * params.most_changed, 1))
            yield Figure(f"{of}_{kind}_changed", meaning, None, round(share, 3), len(held), objection * refuses)


def _own_terms(model: Model) -> list[str]:
    """A stable sample of the names of its categories, and one of the shop's own values."""
    lexicon = model.lexicon
    meanings = (lexicon.meaning(label, name) for label, names in lexicon.terms.items() for name in names)
    values = {meaning[0] for meaning in meanings if meaning and meaning[2]}
    nodes = Classifier.load(model.folder).nodes if (model.folder / TREE_FILE).exists() else []
    names = {node.path.rpartition(" > ")[2] for node in nodes}
    return [
        term
        for terms in (names, values - names)
        for term in heapq.nsmallest(COMPARED_TERMS, terms, key=lambda term: (draw(term, "gate"), term))
    ]


def _listed(answers: Answers, overturned: list[list[str]], counts: list[int]) -> tuple[list[Change], list[str]]:
    """The most searched changes, and the values in them that the current model finds nowhere."""
    rows = sorted(zip(counts, overturned, *answers, strict=True), key=lambda row: (not row[1], -row[0]))
    known = {span.value for result in answers[0] for span in result.spans}
    changes, terms = [], []
    for count, kinds, old, new in rows:
        if count >= LEAST_SEARCHES and (before := in_words(old)) != (after := in_words(new)):
            changes.append(Change(old.text, count, kinds, before, after))
            terms += [str(span.value) for span in new.spans if span.value not in known]
    return changes[:LISTED_CHANGES], list(dict.fromkeys(terms))[:LISTED_CHANGES]
