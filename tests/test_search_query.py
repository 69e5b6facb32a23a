import json

from querycrux import Span, search_query
from querycrux.steps.assemble import result_of

FIELDS = {"text": "title", "category_id": "cid", "brand": "vendor", "color": "colour", "price": "cost"}


def result(text, *spans, price=None):
    """Each span is its text and label, and what differs from a sure, wanted value that the shop has."""
    built = [
        Span(label, name, text.index(name), text.index(name) + len(name), name, "wanted", 0.95, known=True)._replace(
            **rest
        )
        for name, label, rest in spans
    ]
    return result_of(text, built, next((s for s in built if s.label == "product" and s.role == "wanted"), None), price)


def test_with_nothing_recognised_it_is_the_plain_text_query():
    assert search_query(result("stm32g431"), FIELDS) == {"multi_match": {"query": "stm32g431", "fields": ["title"]}}


def test_only_sure_values_that_the_shop_has_are_filtered_on():
    spans = [
        ("acme", "brand", {"known": False}),
        ("red", "color", {"confidence": 0.8}),
        ("socks", "product", {"id": "7"}),
    ]
    query = search_query(result("warm acme red socks", *spans, price={"max": 5}), FIELDS)["bool"]
    assert query["filter"] == [{"term": {"cid": "7"}}, {"range": {"cost": {"lte": 5}}}]
    assert all(word in json.dumps(query["should"]) for word in ("acme", "red")) and "warm" in json.dumps(query["must"])


def test_two_colours_are_alternatives_and_another_products_colour_is_neither():
    spans = [("red", "color", {}), ("blue", "color", {}), ("grey", "color", {"role": "other"}), ("hat", "product", {})]
    [colours] = search_query(result("red or blue, not like my grey one, hat", *spans), FIELDS)["bool"]["filter"]
    assert colours["bool"]["should"] == [{"term": {"colour": "red"}}, {"term": {"colour": "blue"}}]


def test_a_refused_brand_is_excluded_and_not_searched_for():
    query = search_query(
        result("socks not acme", ("socks", "product", {}), ("acme", "brand", {"role": "refused"})), FIELDS
    )
    assert query["bool"]["must_not"] == [{"term": {"vendor": "acme"}}] and "acme" not in json.dumps(
        query["bool"]["must"]
    )


def test_a_rough_budget_only_boosts_and_so_does_everything_when_filters_are_off():
    socks = ("socks", "product", {"id": "7"})
    assert "cost" not in json.dumps(search_query(result("socks", socks, price={"about": 8}), FIELDS)["bool"]["filter"])
    assert "filter" not in search_query(result("socks", socks, price={"max": 8}), FIELDS, filter_above=None)["bool"]


def test_another_products_brand_is_no_device():
    spans = [("lid", "product", {}), ("lodge", "brand", {"role": "other"}), ("skillet", "product", {"role": "other"})]
    assert result("lid for my lodge skillet", *spans).filters == {"product": "lid"}


def test_an_unsure_model_and_its_unsure_brand_are_a_device_but_a_sure_maker_stays():
    def filters(confidence):
        spans = [
            ("acme", "brand", {"confidence": confidence}),
            ("x9", "model", {"confidence": 0.6}),
            ("case", "product", {}),
        ]
        return result("acme x9 case", *spans).filters

    assert filters(0.8) == {"product": "case", "fits": ("acme x9",)}
    assert filters(0.95) == {"product": "case", "brand": ("acme",), "fits": ("x9",)}
