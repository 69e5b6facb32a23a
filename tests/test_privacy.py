"""Masking, and the rule that rare log text is shown nowhere. test_pages.py checks the rule on a trained project."""

import random
import re
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux.evaluation.suggestions import suggest
from querycrux.result import Filters, Result, Span
from querycrux.text.codes import Codes
from querycrux.text.normalize import normalize
from querycrux.text.privacy import mask
from querycrux.training.data.traffic import write_traffic
from tests.projects import write

NUMBERS = [
    *("13912345678", "139 1234 5678", "6222-0212-3456-7890", "11010519491231002X", "+86 (139) 1234-5678"),
    *(
        "6222　　　　0212　　　　3456　　　　7890",
        "4111 \t   1234      5678     9012",
        "415+555+2672",
        "415%20555%202672",
    ),
    *("138。1234。5678", "138*1234*5678", "138·1234·5678", "138—1234—5678", "138 | 1234 | 5678", "415.555.2672"),
    *("415 555 2020", "138 2019 2024", "4000 2019 2020 2021", "123-45-2019", "415*555*2600", "6234-5678", "555-2672"),
    *(
        "幺三九一二三四五六七八",
        "幺三九,1234,五六七八",
        "幺三八嗯一二三四嗯五六七八",
        "幺三八，那个，一二三四，呃，五六七八",
    ),
    *("138杠1234杠5678", "four one five five five five two six seven one", "qq87654321", "１３９１２３４５６７８"),
    "four one five, um, five five five, uh, twenty six seventy two",
]
ADDRESSES = [
    *("li.ming88@example.com", "jane.roe%40example.com", "张三@qq.com", "zhangsan@163。com", "zhangsan＠163．com"),
    *("jane.roe @ example . com", "jane.roe(at)example(dot)com", "jane dot roe at example dot com", "zhangsan@qq"),
    *("zhangsan艾特163点com", "janeroe at gmail.com", "иванов@example.ru", "王小明88@example.com.cn"),
]
ORDINARY = [
    *("$1000-2000", "1000-2000的手机", "2024-2025 planner", "225/45/17 tires", "1000-2000元的手机", "$1,280 - $1,580"),
    *("stm32g431rbt6", "2026-10-01入住", "2026-10-01 - 2026-10-03", "三五百的耳机", "one or two socks", "1999~2999"),
    *("19.99-29.99", "1920*1080 monitor", "2440*1220*18mm", "rtx 4090 24gb 2024", "f150 2015-2020 mats", "1280-1580元"),
    *("shirt 16.5 34/35", "whetstone 1000/6000", "size 38 39 40 41", "civic 2016 2017 2018", "1,000,000 scoville"),
    *("iphone 15 128gb 2023", "shoes at amazon.com", "3 @ 19.99", "265/70-17 2019 tacoma", "12/25/2026 ornament"),
]


@pytest.mark.parametrize("private", NUMBERS + ADDRESSES)
def test_a_private_part_is_replaced_and_the_words_around_it_stay(private):
    private = normalize(private)
    masked = mask(f"电话 {private} 要丝袜")
    assert re.fullmatch(rf"电话 .{{{len(private)}}} 要丝袜", masked)
    pieces = re.findall(r"\d{4,}|[一二三四五六七八九]{4,}|jane|ming|zhang|张三|小明|иван|five five five", private)
    assert pieces and not [piece for piece in pieces if piece in masked]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_numbers_are_left_alone(text):
    assert mask(text) == text


def test_an_ordinary_number_beside_a_private_one_stays():
    assert re.fullmatch(r"1(?!3912345678)\d{10} 1000-2000元", mask("13912345678 1000-2000元"))
    assert mask("我的邮箱是王芳@qq.com").startswith("我的邮箱是某某@")


def test_phone_and_card_numbers_are_masked_whatever_their_digits_and_separators():
    chance = random.Random(1)
    for _ in range(3000):
        shape = chance.choice(["13# #### ####", "### ### ####", "4### #### #### ####", "### ## ####", "0## ########"])
        number = re.sub("#", lambda _: chance.choice("0001259"), shape.replace(" ", chance.choice("-. */,+_~。、")))
        assert mask(number) != number


def test_a_masked_number_tells_nothing_of_the_real_one():
    assert mask("电话13912345678") == mask("电话15887654321")


@given(st.lists(st.sampled_from([*"0129幺二嗯张 -@.。*$aİ", "one", "oh", " dot ", " at ", "%40", "com"]), max_size=40))
def test_masking_keeps_every_offset(parts):
    assert len(mask("".join(parts))) == len("".join(parts))


def test_a_number_that_the_catalogue_holds_stays_in_the_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = ["6901234567892", "0036000291452 2 pack", "filter da29-00020b"]
    log = write(Path("searches.txt"), *kept, "6901234567885")

    def ingested(*catalogue):
        write_traffic([log], {}, [], Path("out"), Codes.of(catalogue))
        return set(pq.read_table("out")["text"].to_pylist())

    assert not ingested() & set(kept)
    texts = ingested("6901234567892", "36000291452", "Samsung DA29-00020B 3 Pack")
    assert texts > set(kept) and "6901234567885" not in texts


def test_suggestions_hold_no_rare_term_and_no_rare_example():
    def found(text, term):
        span = Span("product", term, 0, len(term), term, "wanted", 1.0)
        return Result(text, span, (span,), Filters(), "")

    results = [found("kazoo for jane roe", "kazoo"), found("kazoo", "kazoo"), found("jane roe", "jane roe")]
    assert suggest(results, [1, 3, 2], {}) == [("kazoo", "product", "", 4, "kazoo")]
