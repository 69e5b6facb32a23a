"""The English starter, trained briefly by the real `dvc repro`."""

import pytest

pytestmark = pytest.mark.xdist_group("english")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("black stockings to go with my red dress, under 50", {"color": ["black"], "price": {"max": 50}}),
        ("tank top in tan", {"product": "tank top", "color": ["tan"]}),
        ("samsung s6 screen protector", {"product": "screen protector", "brand": None}),
        ("bathroom fan without light", {"exclude": {"feature": ["light"]}}),
        ("non plastic lunch box", {"exclude": {"material": ["plastic"]}, "material": None}),
        ("where is my refund", {"product": None}),
        ("no show socks", {"exclude": None}),
        ("Screen Protectors", {"product": "screen protector"}),
    ],
)
def test_filters_hold_what_is_asked_and_no_more(english, query, expected):
    filters = english.parse(query).to_dict()["filters"]
    assert {key: filters.get(key) for key in expected} == expected


def test_a_device_goes_to_fits(english):
    [device] = english.parse("samsung s6 screen protector").filters["fits"]
    assert device.lower().startswith("samsung") and device.lower().endswith("s6")


def test_an_absurd_amount_is_no_budget(english):
    result = english.parse("socks under " + "9" * 400)
    assert result.central.text == "socks" and "price" not in result.filters


def test_words_that_no_span_explains_are_kept(english):
    assert english.parse("waterproof black backpack for hiking").remainder == "waterproof for hiking"
