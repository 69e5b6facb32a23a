"""The steps that need no trained model, on marks that are written out."""

from pathlib import Path

import pytest

from querycrux.base.examples import Mark
from querycrux.catalog.terms import Lexicon
from querycrux.readers.labelled import read_markup
from querycrux.result import Filters
from querycrux.steps.assemble import Assemble
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.choose import doubt_devices
from querycrux.steps.items import Items
from querycrux.steps.link import Link
from querycrux.steps.override import ApplyOverrides, FindOverrides
from querycrux.steps.refusals import Refusals
from querycrux.steps.trim import Trim
from querycrux.training.data.labels import find_domain, with_items
from tests.projects import write

MANIFEST = {"language": "en", "is_shop": True, "trims": True, "labels": ["brand", "color", "model", "product"]}


def row(markup):
    return read_markup(Path("rows"), 1, markup)


def stored(overrides=None, language="en"):
    return Stored(Path(), MANIFEST | {"language": language}, Lexicon.of([]), overrides)


def answer(markup, overrides=None, language="en"):
    """The result, had the models given these marks. Each price is a limit."""
    marked, parts = row(markup), stored(overrides, language)
    batch = Batch([marked.text])
    batch.marks, batch.centrals = [list(marked.marks)], [next(iter(marked.centrals), None)]
    prices = [mark for mark in marked.marks if mark.label == "price"]
    batch.prices[0] = {mark: Filters(max=int(marked.text[mark.start : mark.end].split()[-1])) for mark in prices}
    for step in (FindOverrides, ApplyOverrides, Link, Assemble):
        step(parts)(batch)
    return batch.results[0].to_dict()


def test_each_item_has_its_own_attributes_and_budget():
    found = answer(
        "[red](color) [cap](product) [under 9](price), and a [black](color) and [white](color) [scarf](product/also) "
        "[under 30](price), no [acme](brand/refused)"
    )
    assert found["items"] == [
        {"product": "cap", "color": ["red"], "price": {"max": 9}},
        {"product": "scarf", "color": ["black", "white"], "price": {"max": 30}, "exclude": {"brand": ["acme"]}},
    ]
    assert found["filters"] == found["items"][0] and {span["role"] for span in found["spans"]} == {"wanted", "refused"}


def test_chinese_items_part_at_their_conjunction():
    found = answer("[毛巾](product)要[蓝色](color)的，再来个[白色](color)[脸盆](product/also)", language="zh")
    assert found["items"] == [{"product": "毛巾", "color": ["蓝色"]}, {"product": "脸盆", "color": ["白色"]}]


def test_a_second_mention_is_no_item_and_no_product_gives_none():
    assert answer("a [lamp](product), and the [lamp](product) in [red](color)")["items"] == [
        {"product": "lamp", "color": ["red"]}
    ]
    assert answer("[acme](brand)")["items"] == []


def test_another_products_brand_is_no_device():
    assert answer("[lid](product) for my [lodge](brand/other) [skillet](product/other)")["filters"] == {
        "product": "lid"
    }


@pytest.mark.parametrize(("confidence", "role"), [(0.8, "other"), (0.95, "wanted")])
def test_an_unsure_model_and_its_unsure_brand_are_a_device_but_a_sure_maker_stays(confidence, role):
    marks = [Mark(0, 4, "brand", score=confidence), Mark(5, 7, "model", score=0.45), Mark(8, 12, "product")]
    doubt_devices(marks, marks[2])
    assert [mark.role for mark in marks] == [role, "other", "wanted"]


def test_the_brand_of_a_products_own_model_is_no_device():
    marks = [Mark(0, 4, "brand", "other", 0.6), Mark(5, 7, "model", score=0.9), Mark(8, 12, "product")]
    doubt_devices(marks, marks[2])
    assert [mark.role for mark in marks] == ["wanted"] * 3


@pytest.mark.parametrize(
    ("markup", "roles"),
    [
        ("a [tent](product) and two [mats](product)", ["wanted", "also"]),
        ("[sneakers](product) [trainers](product)", ["wanted", "wanted"]),
        ("a [table](product), and a small [side table](product) at that", ["wanted", "wanted"]),
    ],
)
def test_a_conjunction_tells_two_wanted_products_from_two_names(markup, roles):
    assert [mark.role for mark in with_items(row(markup), "en").marks] == roles


def test_rows_that_want_several_products_are_still_a_shops():
    rows = [row("[tent](product) and [mat](product)"), row("[tent](product)")]
    assert find_domain(rows, [], "auto").is_shop


def test_a_phrase_is_overridden_wherever_it_occurs_but_not_inside_a_word(tmp_path):
    file = write(tmp_path / "overrides.txt", "... [Apple](brand) [pie dish](product) ...")
    assert answer("[red](color) apple  [PIE](product) dish", file)["filters"] == {
        "product": "pie dish",
        "color": ["red"],
        "brand": ["apple"],
    }
    assert answer("[lid](product) for apple pie dish", file)["filters"]["product"] == "lid"
    assert answer("pineapple [pie](product) dish", file)["filters"] == {"product": "pie"}


def test_a_bad_override_is_refused_with_its_line_and_costs_no_other(tmp_path):
    file = write(tmp_path / "overrides.txt", "[blue moon](product)", "[tent](prodcut)")
    step = FindOverrides(stored(file))
    assert "line 2" in step.problem and "'prodcut'" in step.problem
    assert answer("[Blue](color) moon?", file)["filters"] == {"product": "blue moon"}
    write(file, "[tent](product)")
    step.refresh()
    assert not step.problem


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (' "red cap"? ', "red cap"),
        ("【红帽】。", "红帽"),
        (".5 inch bolt.", ".5 inch bolt"),
        ('-nike tv 55"', '-nike tv 55"'),
    ],
)
def test_what_surrounds_a_query_is_set_aside_and_offsets_hold(written, read):
    Trim(stored())(batch := Batch([written]))
    start, end = batch.alignments[0].original(0, len(read)) if batch.alignments else (0, len(read))
    assert batch.normalized == [read] == [written[start:end]]


@pytest.mark.parametrize(("link", "role"), [("and", "also"), ("with", "other")])
def test_a_further_item_needs_a_conjunction_or_a_pause(link, role):
    marked = row(f"[tent](product) {link} [pegs](product/also)")
    assert Items("en").settled(marked.text, marked.marks, marked.marks[0])[1].role == role


@pytest.mark.parametrize(
    ("markup", "role"),
    [
        ("[hooks](product) - [brass](material/refused)", "wanted"),
        ("[hooks](product) -[brass](material/refused)", "refused"),
        ("[hooks](product) w/o [brass](material/refused)", "refused"),
        ("[hooks](product), [brass](material/refused) gives me a rash", "refused"),
    ],
)
def test_keywords_refuse_nothing_without_a_negation(markup, role):
    marked = row(markup)
    assert Refusals("en").settled(marked.text, list(marked.marks))[1].role == role
