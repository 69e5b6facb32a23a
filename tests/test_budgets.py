import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from querycrux.base.examples import Example, Mark
from querycrux.languages.zh.numerals import read_number
from querycrux.quantities.reader import Reader
from querycrux.steps.batch import Override
from querycrux.training.numbers.fitting import train_numbers
from tests.reading import read

QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
PIECES = "0 5 . , 一 两 十 百 万 点 多 块 元 毛 到 以内 预算 不 $ - k İ a and two fifty hundred grand under".split()  # noqa: SIM905


def amounts(text):
    price = next(iter(read(text).prices.get(0, {}).values()), None)
    return price and tuple(map(price.get, ("min", "max", "about")))


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("ＵＳＢ风扇５０元以内", 50),
        ("2千5以内的手机", 2500),
        ("三元以内的牛奶", 3),
        ("千万别超过一百二", 120),
        ("iphone15三百以内的壳", 300),
        ("电脑1.5w以内", 15000),
        ("不要三百以上的", 300),
        ("超过两百的就算了", 200),
        ("黑色的不要三百以内", 300),
        ("五百以内太贵的不要", 500),
        ("两三百以内", 300),
        ("不超过三百黑色的", 300),
        ("两百左右吧最多不超过三百", 300),
        ("三百以内,不对,五百吧", 500),
        ("手机花了五千,壳五十以内", 50),
        ("预算一万二千五以内", 12500),
        ("socks under $12.50", 12.5),
        ("Laptop Under $1,200", 1200),
        ("no more than a hundred and twenty", 120),
        ("I don't want to go over two fifty", 250),
        ("a red one fifty dollars max", 50),
        ("size ten boots sixty quid tops", 60),
        ("a grand at most", 1000),
        ("under fifty, no wait, forty", 40),
        ("anything over eighty bucks is too much", 80),
        ("the bike was two grand so a lock under sixty", 60),
        ("a tenner max", 10),
        ("under twenty nine ninety nine", 29.99),
        ("under two thousand five hundred dollars", 2500),
        ("keep it under a hundred and fifty please", 150),
        ("a lamp under thirty bucks for my desk", 30),
    ],
)
def test_a_ceiling_is_a_max(text, most):
    assert amounts(text) == (None, most, None)


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("不低于两千五", 2500),
        ("五百往上的", 500),
        ("低于50元的不要", 50),
        ("at least $40", 40),
        ("no less than ten bucks", 10),
    ],
)
def test_a_floor_is_a_min(text, least):
    assert amounts(text) == (least, None, None)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("三百多块的耳机", 300, 400),
        ("两三百的就行", 200, 300),
        ("一百二三的", 120, 130),
        ("十几块一包的", 10, 20),
        ("三到五百块", 300, 500),
        ("预算2-3k", 2000, 3000),
        ("一百以上三百以下", 100, 300),
        ("最少五十块,最多别超过八十", 50, 80),
        ("between 20 and 30 dollars", 20, 30),
        ("between three and four hundred", 300, 400),
        ("between a hundred and one fifty", 100, 150),
        ("$20-$30 gifts", 20, 30),
        ("over $20 but under $50", 20, 50),
        ("over twenty but under fifty dollars", 20, 50),
    ],
)
def test_a_range_has_both_ends(text, least, most):
    assert amounts(text) == (least, most, None)


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("百来块的", 100),
        ("九块九包邮", 9.9),
        ("预算两百一条", 200),
        ("控制在1.5k左右", 1500),
        ("预算一百零五", 105),
        ("预算不是五百是三百块", 300),
        ("fifty bucks", 50),
        ("around £45", 45),
        ("forty-ish", 40),
        ("my budget is one eighty", 180),
    ],
)
def test_an_unbounded_amount_is_about(text, about):
    assert amounts(text) == (None, None, about)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "三元牛奶",
        "三元的牛奶",
        "买一块手表",
        "最多两块电池",
        "1000块拼图",
        "100以内加减法",
        "身高170左右",
        "体重一百二左右",
        "不超过500克",
        "五十岁以上",
        "装得下三百多本书",
        "不超过两百个",
        "百搭小白鞋",
        "宝马740内拉手",
        "移动充话费10元",
        "满300元减50元",
        "上次买的那个三百多",
        "两千多的手机想配个壳",
        "五百块太贵了",
        "rtx4060以上",
        "stm32g431rbt6",
        "toys for kids under 12",
        "dresses for women over 50",
        "tv under 50 inches",
        "bed for dogs under thirty pounds",
        "dumbbells 20 pounds",
        "nike air max 90",
        "iphone 11 pro max",
        "tent for up to twelve people",
        "about two hundred sheets",
        "my last one cost $30",
        "I paid sixty dollars for the old one",
        "$50 gift card",
        "socks under " + "9" * 400,
    ],
)
def test_other_numbers_are_no_budget(text):
    assert amounts(text) is None


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("丝袜五十块以内的", "五十块以内"),
        ("耳机别超过200元吧", "别超过200元"),
        ("A mug, No More Than $9, red", "No More Than $9"),
    ],
)
def test_offsets_cover_the_amount_and_its_bound(text, covered):
    [mark] = read(text).marks[0]
    assert text[mark.start : mark.end] == covered


def test_whole_amounts_are_ints():
    assert repr(amounts("1.5万以内")) == "(None, 15000, None)"


@QUICK
@given(st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES))))
def test_any_text_gives_a_coherent_budget_or_none(text):
    for language in ("zh", "en"):
        batch = read(text, language)
        for mark, price in batch.prices.get(0, {}).items():
            assert 0 <= mark.start < mark.end <= len(batch.normalized[0])
            assert list(price) in (["about"], ["min"], ["max"]) or price["min"] < price["max"]
            assert 0.5 <= mark.score <= 1


@QUICK
@given(st.integers(1, 9_999_999))
def test_a_figure_reads_the_same_in_both_languages(amount):
    assert amounts(f"预算{amount}元以内") == amounts(f"budget under ${amount:,}") == (None, amount, None)


@QUICK
@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([("百", 100), ("千", 1000), ("万", 10_000)]))
def test_a_last_digit_counts_in_the_next_scale_down(first, last, scale):
    digits = "零一二三四五六七八九"
    assert read_number(digits[first] + scale[0] + digits[last]) == (first * 10 + last) * scale[1] // 10


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("洗衣机小于或等于2500元", (None, 2500, None)),
        ("手表 不 超过 900", (None, 900, None)),
        ("5-8千的单反", (5000, 8000, None)),
        ("1千5到2千的平板", (1500, 2000, None)),
        ("预算1-2w", (10_000, 20_000, None)),
        ("预算三十多万", (300_000, 400_000, None)),
        ("几百块的手表", (200, 1000, None)),
        ("电视4k以上,预算五千", (None, None, 5000)),
        ("运费10元以内,总价不超过100元", (None, 100, None)),
        ("预算 1 万", (None, None, 10_000)),
        ("shirt no less than $20 and no more than $50", (20, 50, None)),
        ("100元内衣", (None, None, 100)),
        ("toaster <= 30", (None, 30, None)),
        ("handbag 200+ dollars", (200, None, None)),
        ("coat under NZ$150", (None, 150, None)),
        ("bike under 2.5 lakh", (None, 250_000, None)),
        ("gum under 99 cents", (None, 0.99, None)),
        ("pen under two dollars and fifty cents", (None, 2.5, None)),
        ("desk under €1.499", (None, 1499, None)),
        ("desk under 1.299,99 €", (None, 1299.99, None)),
        ("watch under CHF 1'200", (None, 1200, None)),
        ("phone under rs 1,20,000", (None, 120_000, None)),
        ("tv under $2 500", (None, 2500, None)),
        ("cups under $20 100 pack", (None, 20, None)),
        ("camera $2-3k", (2000, 3000, None)),
        ("bike under three and a half grand", (None, 3500, None)),
        ("iphone 13 pro max $600", (None, None, 600)),
        ("$80 ceiling fan", (None, None, 80)),
        ("wall mount over $40", (40, None, None)),
    ],
)
def test_an_amount_is_read_as_people_write_it(text, bounds):
    assert amounts(text) == bounds


@pytest.mark.parametrize("around", [" {} ", "{}?", "{}。", '"{}"', "...{}!!", "({})", "{} 🙂"])
@pytest.mark.parametrize("text", ["kettle under 40", "耳机128以下", "销量800以上的毛巾", "tent for up to 6"])
def test_what_surrounds_a_query_changes_nothing(text, around):
    assert amounts(around.format(text)) == amounts(text)
    assert [mark.score for mark in read(around.format(text)).marks[0]] == [mark.score for mark in read(text).marks[0]]


def test_the_models_language_picks_the_rules():
    assert list(read("mug under 20 dollars 白色", "en").prices[0].values()) == [{"max": 20}]
    assert not read("mug under twenty dollars", "zh").prices


def test_a_clear_budget_displaces_a_product_but_leaves_the_term_in_it():
    assert read("预算500-900元", marks=[Mark(2, 10, "product", score=0.6)]).centrals == [None]
    assert read("900元以内冰箱", marks=[Mark(3, 8, "product", score=0.6)]).centrals == [
        Mark(6, 8, "product", score=0.6)
    ]


def test_each_wanted_product_keeps_its_own_budget():
    text, first = "枕头五十以内,被子两百以内", Mark(0, 2, "product")
    both = read(text, marks=[first, Mark(7, 9, "product", "also")])
    assert list(both.prices[0].values()) == [{"max": 50}, {"max": 200}]
    assert len(read(text, marks=[first]).prices[0]) == 1


def test_an_override_says_which_amount_is_the_budget():
    text, price = "mug 15 ships under $5", Mark(4, 6, "price")
    batch = read(text, marks=[price], override=Override([price], True, [(0, len(text))]))
    assert batch.prices[0] == {price: {"about": 15}}
    assert not read("mug under $5", override=Override([], False, [(4, 12)])).prices
    assert read("mug under $5", override=Override([], False, [(0, 3)])).prices


def test_a_shops_own_rows_teach_what_its_numbers_are(tmp_path):
    rows = [Example(f"{product} with zorb under {amount}") for product in ("fan", "mug") for amount in range(20, 99, 5)]
    train_numbers("en", tmp_path, rows)
    assert amounts("lamp with zorb under 40") == (None, 40, None)
    assert Reader.load(tmp_path, "en").read("lamp with zorb under 40") == []
