"""Each of the gate's rules, on answers made in memory."""

import random
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest

from querycrux.base.examples import Domain, Example, Mark
from querycrux.catalog.terms import Lexicon, Term
from querycrux.evaluation.gate import Evidence, judge
from querycrux.evaluation.significance import surely_falls
from querycrux.result import Category, Filters, Result, Span
from querycrux.training.data.clicks import count_votes, map_clicks, with_titles
from querycrux.training.params import Gate

PARAMS = Gate(tolerance=0.02, most_changed=0.1, least_queries=100)
QUERIES = [f"red lamp for desk {number}" for number in range(400)]
TRAFFIC = Evidence(traffic=dict.fromkeys(QUERIES, 3))
RED, DESK = (
    Span("color", "red", 0, 3, "red", "wanted", 0.99, None, True),
    Span("product", "desk", 13, 17, "desk", "other", 0.99),
)
LAMP = Span("product", "lamp", 4, 8, "lamp", "wanted", 0.99, "7", True)
MARKS = Mark(0, 3, "color"), Mark(4, 8, "product"), Mark(13, 17, "product", "other")
LIGHTING, CHEAP = Category("Home > Lighting", "7", 0.95), Filters(max=20)


def answer(text, spans=(RED, LAMP, DESK), price=CHEAP, measures=("5 watt",), **fields):
    central = next((span for span in spans if (span.label, span.role) == ("product", "wanted")), None)
    filters = {"product": central and central.value, "category_id": central and central.id}
    filters = Filters({k: v for k, v in (filters | {"price": price, "measures": measures}).items() if v})
    usual = {
        "corrected": "mended",
        "sort": "newest",
        "categories": (LIGHTING,),
        "items": (filters, Filters(product="b")),
    }
    return Result(text, central, tuple(spans), filters, "", **usual | fields)


def bare(text, spans=(LAMP,), **fields):
    nothing = {"price": None, "measures": None, "corrected": None, "sort": None, "categories": (), "items": ()}
    return answer(text, spans, **nothing | fields)


def model(parse=answer, terms=()):
    return SimpleNamespace(
        parse_many=lambda texts: list(map(parse, texts)),
        folder=Path("nowhere"),
        domain=Domain(["color", "product"], is_shop=True),
        lexicon=SimpleNamespace(terms={"product": terms}, meaning=lambda label, name: (name, "7", True)),
    )


def refusing(current, candidate, evidence=TRAFFIC):
    return {figure.name for figure in judge(current, candidate, evidence, PARAMS).figures if figure.objection}


def swapped(text):
    return answer(text, (RED, LAMP._replace(role="other"), DESK._replace(role="wanted")))


FAULTS = [
    ("product", {"spans": (RED, DESK)}),
    ("id", {"spans": (RED, LAMP._replace(id="8"), DESK)}),
    ("id", {"categories": (LIGHTING._replace(id="8"),)}),
    ("value", {"spans": (RED._replace(known=False), LAMP, DESK)}),
    ("value", {"spans": (RED, LAMP._replace(value="sofa"), DESK)}),
    ("category", {"categories": ()}),
    ("category", {"categories": (Category("Toys", "9", 0.6), LIGHTING)}),
    ("attribute", {"spans": (LAMP, DESK)}),
    ("attribute", {"spans": (RED._replace(label="brand"), LAMP, DESK)}),
    ("role", {"spans": (RED._replace(role="refused"), LAMP, DESK)}),
    ("role", {"spans": (RED, LAMP)}),
    ("price", {"price": Filters(min=20)}),
    ("measure", {"measures": None}),
    ("correction", {"corrected": None}),
    ("sort", {"sort": "cheapest"}),
    ("second_item", {"items": ()}),
]


def test_an_equal_model_passes_with_no_change_listed():
    verdict = judge(model(), model(), TRAFFIC._replace(test=[Example(text, MARKS) for text in QUERIES]), PARAMS)
    assert verdict.objections == verdict.changes == [] and len(verdict.figures) > 12


@pytest.mark.parametrize(("kind", "fault"), FAULTS)
def test_all_that_a_search_acts_on_is_compared(kind, fault):
    assert refusing(model(), model(lambda text: answer(text, **fault))) == {
        "overturned_share",
        f"traffic_{kind}_changed",
    }


def test_a_kind_of_answer_that_few_queries_have_cannot_be_lost_unseen():
    current = model(lambda text: bare(text, price=CHEAP if text in QUERIES[:12] else None))
    assert refusing(current, model(bare)) == {"traffic_price_changed"}


def test_needless_corrections_are_refused_but_a_first_speller_is_not():
    eager = model(lambda text: bare(text, corrected="mended"))
    assert refusing(model(lambda text: bare(text, corrected="mended" * (text == QUERIES[0]))), eager)
    assert not refusing(model(bare), eager)


def test_an_unsure_answer_may_change_and_a_product_may_gain_a_modifier():
    unsure = LAMP._replace(confidence=0.6)
    assert not refusing(model(lambda text: bare(text, [unsure])), model(lambda text: bare(text, [])))
    assert not refusing(model(bare), model(lambda text: bare(text, [LAMP._replace(start=0, value="red lamp")])))


def test_a_few_changes_pass_and_so_do_many_among_too_few_queries():
    assert not refusing(model(), model(lambda text: swapped(text) if text in QUERIES[:30] else answer(text)))
    assert not refusing(model(), model(swapped), Evidence(traffic=dict.fromkeys(QUERIES[:99], 3)))


def test_shifted_ids_are_refused_without_any_log():
    shifted = model(lambda text: bare(text, [LAMP._replace(id="8")]))
    assert refusing(model(bare, terms=QUERIES[:5]), shifted, Evidence()) == {"catalog_id_changed"}


def test_two_huge_counts_neither_blind_the_gate_nor_trip_it():
    evidence = Evidence(traffic=dict.fromkeys(QUERIES[:120], 1) | dict.fromkeys(QUERIES[:2], 10**6))
    assert refusing(model(), model(lambda text: answer(text) if text in QUERIES[:2] else swapped(text)), evidence)
    assert not refusing(model(), model(lambda text: swapped(text) if text in QUERIES[:2] else answer(text)), evidence)


def test_a_huge_count_cannot_outvote_other_queries_clicks_in_training():
    lexicon = Lexicon.of(Term(name, "product", name) for name in ("lamp", "desk"))
    rows = [{"key": 1 + 10 * at, "text": text, "click": "lamp", "count": 2} for at, text in enumerate(QUERIES[:10])]
    votes, _ = count_votes(
        lexicon, pa.Table.from_pylist([*rows, rows[0] | {"key": 2, "click": "desk", "count": 10**6}])
    )
    assert map_clicks(votes) == {("desk", "lamp"): "lamp"}


def test_a_fall_on_the_test_rows_is_refused_once_it_is_sure_and_beyond_the_tolerance():
    def with_wrong(wrong, rows):
        candidate = model(lambda text: swapped(text) if text in QUERIES[:wrong] else answer(text))
        return refusing(model(), candidate, Evidence([Example(text, MARKS) for text in QUERIES[:rows]]))

    assert with_wrong(8, 30) >= {"central", "span_f1"}
    assert with_wrong(1, 3) == with_wrong(2, 30) == with_wrong(7, 400) == set()


@pytest.mark.parametrize("rows", [3, 30, 300])
def test_equally_good_models_are_seldom_told_apart(rows):
    chance = random.Random(rows)
    trials = [[[chance.random() < 0.9 for _ in range(rows)] for _ in "ab"] for _ in range(1000)]
    assert sum(surely_falls(*pair) for pair in trials) <= 15


def test_agreement_with_clicks_must_not_fall_whatever_one_querys_count():
    clicks = [(text, "Brass lamp", 1) for text in QUERIES] + [(QUERIES[0], "Oak desk", 10**6)]
    assert refusing(model(), model(swapped), Evidence(clicks=clicks)) == {"click_agreement"}


def test_ranking_must_not_fall():
    good, bad = model(), model()
    evidence = Evidence(rankings={"ndcg_judgements": lambda ranker: [0.8 if ranker is good else 0.7] * 20})
    assert refusing(good, bad, evidence) == {"ndcg_judgements"} and not refusing(bad, good, evidence)


def test_only_queries_that_three_searches_hold_are_listed():
    def finds(text):
        return bare(text, [RED._replace(value=text)])

    verdict = judge(model(bare), model(finds), Evidence(traffic={"jane roe": 2, "red lamp": 3}), PARAMS)
    assert verdict.changes == [("red lamp", 3, ["product"], "lamp, category_id: 7", "no product")]
    assert verdict.new_terms == ["red lamp"]


def test_a_click_on_an_id_is_read_as_that_products_title():
    products = pa.table({"id": ["", "p1"], "title": ["No id", "Ｂrass lamp"]})
    clicks = pa.table({"click": ["p1", "Oak desk", "p2"]})
    assert with_titles(clicks, products)["click"].to_pylist() == ["Brass lamp", "Oak desk", "p2"]
