import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux import QuerycruxError, search_plan, search_query, search_request
from querycrux.result import Category
from querycrux.search.plan import Range, Value
from querycrux.search.vocabulary import VOCABULARY_FILE, Entry, Vocabulary, write_vocabulary
from querycrux.search.words import FOR, NAME, REST, cut
from tests.searching import result

FIELDS = {"text": "title", "category_id": "cid", "brand": "vendor", "color": "colour", "price": "cost"}
REFUSED = {"role": "refused"}


def searched(found):
    return [word.text for word in search_plan(found).words if word.weight]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("i am looking for a kettle please", ["kettle"]),
        ("can opener", ["can", "opener"]),
        ("socks Socks sock", ["socks"]),
        ("t25 1-1/2 phone", ["t25", "1-1/2", "phone"]),
        ("8x10 in phone 64gb", ["8", "10", "phone", "64"]),
        ("有没有红色的连衣裙", ["红色 连衣裙"]),
        ("美的连衣裙", ["美的连衣裙"]),
        ("毛呢大衣", ["毛呢大衣"]),
    ],
)
def test_each_meant_word_is_searched_once_and_whole(text, words):
    assert searched(result(text)) == words


def test_filler_changes_nothing():
    assert search_plan(result("hi, i am looking for a kettle")) == search_plan(result("kettle"))


def test_a_product_named_like_filler_is_still_searched():
    assert searched(result("i need a can opener", ("can opener", "product"))) == ["can", "opener"]


def test_a_long_query_keeps_a_product_that_it_names_last():
    assert "kettle" in searched(result(" ".join([*(f"w{n}" for n in range(90)), "kettle"]), ("kettle", "product")))
    assert (
        "连衣裙"
        in searched(result("，".join(["春夏秋冬"[n % 4] * n for n in range(30)] + ["连衣裙"]), ("连衣裙", "product")))[
            0
        ]
    )


def test_the_words_of_a_limit_earn_no_points():
    plan = search_plan(result("tv at least 55 inch", filters={"measures": ({"unit": "inch", "min": 55},)}))
    assert [(word.text, bool(word.points)) for word in plan.words] == [("tv", True), ("55", False)]


def test_a_mended_query_keeps_its_spans_and_its_typed_word():
    typed = "woolsocks not nkie red"
    found = result(typed, ("nkie", "brand", REFUSED | {"value": "nike"}), corrected="wool socks not nike red")
    assert searched(found) == ["wool", "socks", "red", "woolsocks"]


def test_only_what_was_stated_outright_filters_unless_asked():
    spans = [("acme", "brand"), ("red", "color", {"confidence": 0.8}), ("socks", "product", {"id": "7"})]
    categories = (Category("Clothes > Socks", "7", 0.99),)
    found = result("acme red socks", *spans, filters={"price": {"max": 5}}, categories=categories)
    assert search_plan(found).filters == (Range("price", None, 5),)
    assert [condition.field for condition in search_plan(found, 0.9).filters] == [
        "price",
        "category_id",
        "brand",
        "category",
    ]
    assert search_plan(found, None).filters == ()


def test_a_rough_or_unsure_budget_only_boosts():
    rough = result("socks about 8", ("about 8", "price"), filters={"price": {"about": 8}})
    unsure = result("socks under 8", ("under 8", "price", {"confidence": 0.6}), filters={"price": {"max": 8}})
    for found in (rough, unsure):
        query = search_query(found, FIELDS)["bool"]
        assert "filter" not in query and "cost" in json.dumps(query["should"])


@pytest.mark.parametrize(("change", "count"), [({}, 1), ({"known": False}, 0), ({"confidence": 0.7}, 0)])
def test_a_refusal_excludes_only_a_sure_value_that_the_shop_has(change, count):
    found = result("socks not acme", ("socks", "product"), ("acme", "brand", REFUSED | change))
    assert len(search_plan(found).exclusions) == count and searched(found) == ["socks"]


def test_two_colours_are_alternatives_and_another_products_colour_is_neither():
    spans = [("red", "color"), ("blue", "color"), ("grey", "color", {"role": "other"})]
    [colours] = search_plan(result("red or blue, not like my grey one", *spans), 0.9).filters
    assert isinstance(colours, Value) and {value.lower() for value in colours.any_of} == {"red", "blue"}


def test_a_measure_filters_in_the_unit_of_the_shops_field_and_never_by_description():
    found = result("tv", filters={"measures": ({"unit": "inch", "min": 50},)})
    mapped = search_query(found, {"text": "title", "measures": {"centimeter": "screen"}})
    assert mapped["bool"]["filter"] == [{"range": {"screen": {"gte": 127}}}]
    described = search_query(found, {"text": "title", "described": "about"})["bool"]
    assert "filter" not in described and '"about.meter": {"gte": 1.27}' in json.dumps(described["should"])


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({}, "text"),
        ({"text": []}, "text"),
        ({"text": "a b"}, "a b"),
        ({"text": "title", "brand": 3}, "brand"),
        ({"text": "title", "measures": {"cubit": "x"}}, "cubit"),
        ("title", "text"),
    ],
)
def test_bad_fields_are_named(fields, named):
    with pytest.raises(QuerycruxError, match=named):
        search_query(result("socks"), fields)


def test_a_titles_parts():
    parts = {token.text: token.part for token in cut("Orva 6 in. Built-In Case for Zentel Phones, Blue")}
    assert (parts["case"], parts["zentel"], parts["blue"]) == (NAME, FOR, REST)


def test_a_result_pickles_without_the_vocabulary_and_outlives_its_folder(tmp_path):
    write_vocabulary(tmp_path, {f"w{n}": Entry() for n in range(999)} | {"couch": Entry(synonyms=(("sofa", 0.3),))})
    file = tmp_path / VOCABULARY_FILE
    found = result("couch", ranking=Vocabulary(file, "one", file.read_bytes()))
    pickled = pickle.dumps(found)
    assert len(pickled) < 600 and {pickle.loads(pickled)} == {found}
    assert dict(search_plan(pickle.loads(pickled)).words[0].synonyms).keys() == {"sofa"}
    gone = result("couch", ranking=Vocabulary(tmp_path / "gone.json", "two"))
    assert searched(pickle.loads(pickle.dumps(gone))) == ["couch"]


@given(st.text(max_size=60), st.none() | st.text(max_size=60), st.sampled_from(["opensearch", "solr", "plan"]))
def test_any_text_gives_a_request_that_is_json(text, corrected, engine):
    request = search_request(result(text, corrected=corrected, sort="cheapest"), FIELDS, engine)
    assert json.loads(json.dumps(request)) == request
