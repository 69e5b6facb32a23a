import pint
import pytest

from querycrux.base.examples import Mark
from querycrux.languages import wording_of
from querycrux.languages.units import SIZES, in_base
from querycrux.quantities.amounts import MOST_AMOUNTS, stated_measures
from tests.reading import read


def measures(text, **options):
    return [dict(measure) for _, measure in read(text, **options).measures.get(0, [])]


def test_every_unit_has_the_name_and_the_size_that_pint_gives_it():
    registry = pint.UnitRegistry()
    for name, (base, size) in SIZES.items():
        assert str(registry.Unit(name)) == name
        assert registry.Quantity(1, name).to(base).magnitude == pytest.approx(size, rel=1e-6)
    for unit in (unit for language in ("zh", "en") for unit in wording_of(language).units.values()):
        assert {unit.name, unit.rival or unit.name} <= SIZES.keys()
    assert in_base("foot", 1) == in_base("inch", 12)


@pytest.mark.parametrize(
    ("text", "measure"),
    [
        ("冰箱500升以上", {"unit": "liter", "min": 500}),
        ("不超过1.2米的书桌", {"unit": "meter", "max": 1.2}),
        ("一米八的床", {"unit": "meter", "value": 1.8}),
        ("两斤半的鲫鱼", {"unit": "kilogram", "value": 1.25}),
        ("五千克大米", {"unit": "kilogram", "value": 5}),
        ("14-16寸的电脑包", {"unit": "inch", "min": 14, "max": 16}),
        ("显存8G以上的显卡", {"unit": "gigabyte", "min": 8}),
        ("500g蜂蜜", {"unit": "gram", "value": 500}),
        ("2w左右的喇叭", {"unit": "watt", "about": 2}),
        ("desk less than 120 cm wide", {"unit": "centimeter", "max": 120}),
        ("tv over 40 inches but under 50 inches", {"unit": "inch", "min": 40, "max": 50}),
        ('27" monitor', {"unit": "inch", "value": 27}),
        ("2½ inch screws", {"unit": "inch", "value": 2.5}),
        ("1.125 in bolt", {"unit": "inch", "value": 1.125}),
        ("kettlebell up to 40 pounds", {"unit": "pound", "max": 40}),
        ("52 inch ceiling fan", {"unit": "inch", "value": 52}),
    ],
)
def test_a_measure_has_its_unit_and_bounds_and_is_no_budget(text, measure):
    assert measures(text) == [measure]
    assert not read(text).prices


@pytest.mark.parametrize(
    "text", ["5g手机", "3m胶带", "身高170cm穿的裤子", "2 in 1 laptop", "5g router", '"shoes size 9"']
)
def test_what_only_looks_like_a_unit_gives_no_measure(text):
    assert measures(text) == []


def test_a_size_grows_to_its_whole_measure_and_sides_make_one_size():
    assert read("75寸以上的电视", marks=[Mark(0, 3, "size")]).marks[0] == [Mark(0, 5, "size")]
    batch = read("8 x 10 ft rug")
    assert [mark[:3] for mark in batch.marks[0]] == [(0, 9, "size")]
    assert [measure["value"] for _, measure in batch.measures[0]] == [8, 10]


def test_a_refused_size_is_no_measure():
    assert measures("tv but not 55 inch", marks=[Mark(11, 18, "size", "refused")]) == []


def test_a_title_states_its_measures():
    found = stated_measures("1-1/2 in. x 8 ft. Pipe, 18-Volt, $5", "en")
    assert [measure[2:] for measure in found] == [("inch", 1.5), ("foot", 8), ("volt", 18)]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("猫砂哪个最便宜", "cheapest"),
        ("风扇按价格从低到高排序", "cheapest"),
        ("最贵的红酒", "dearest"),
        ("卖得最好的牙刷", "best_selling"),
        ("好评最多的杯子", "best_rated"),
        ("最新款运动鞋", "newest"),
        ("lowest price printer", "cheapest"),
        ("rugs sort by price high to low", "dearest"),
        ("Best-Selling cookbook", "best_selling"),
        ("mattress with the best reviews", "best_rated"),
        ("latest phones", "newest"),
        *(
            (text, None)
            for text in ("不要最便宜的锅", "最新鲜的草莓", "耳机最贵三百块", "最低价格200元的酒店", "最好是红色")
        ),
        *(
            (text, None)
            for text in ("not the cheapest kettle", "best friend mug", "by friday at the latest", "top hat")
        ),
    ],
)
def test_a_sort_order_is_read_where_it_is_asked_for(text, order):
    assert read(text).sorts.get(0, [None])[0] == order


def test_a_query_that_is_all_numbers_is_read_only_so_far():
    assert len(stated_measures("5 kg " * 200, "en")) == MOST_AMOUNTS
