import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux.catalog.terms import Lexicon, Term
from querycrux.text.normalize import match_key, normalize, original_range, origins
from querycrux.text.privacy import mask
from querycrux.text.tokens import split, tokenize


@pytest.mark.parametrize(
    ("written", "same"),
    [("藍色運動鞋", "蓝色运动鞋"), ("ＵＳＢ 风扇", "usb风扇"), ("L’Ore\u0301al", "l'oréal"), ("丝\u200b袜", "丝袜")],
)
def test_spellings_of_one_query_share_an_identity(written, same):
    assert match_key(written) == match_key(same)


def test_offsets_survive_characters_that_change_length():
    text = "2㎏\u200b大米"
    start = normalize(text).index("大米")
    assert original_range(origins(text), start, start + 2) == (3, 5)


@given(st.lists(st.text(max_size=30), max_size=4))
def test_token_offsets_give_the_tokens_and_miss_only_spaces(texts):
    normalized = list(map(normalize, texts))
    tokens = tokenize(normalized)
    for at, text in enumerate(normalized):
        assert [text[start:end] for start, end in tokens.ranges(at)] == split(text)
        assert "".join(split(text)) == text.replace(" ", "")


def cover(terms, text):
    lexicon = Lexicon.of(Term(term, "product", term) for term in terms)
    return [text[start:end] for start, end, _ in lexicon.tag([text])[0]]


def test_max_match_prefers_one_long_term_to_two_short_ones():
    assert cover(["羽绒", "羽绒服", "服装"], "黑色羽绒服装饰") == ["羽绒服"]


def test_a_latin_term_is_not_found_inside_a_word():
    assert cover(["lee", "tan"], "fleece外套 tank in TAN") == ["TAN"]


@given(st.sets(st.text("甲乙丙", min_size=1, max_size=4), max_size=8), st.text("甲乙丙", max_size=10))
def test_no_cover_is_better_than_the_one_found(terms, text):
    def best(rest):
        taken = [len(term) ** 2 + best(rest[len(term) :]) for term in terms if rest.startswith(term)]
        return max([best(rest[1:]), *taken]) if rest else 0

    assert sum(len(term) ** 2 for term in cover(sorted(terms), text)) == best(text)


@pytest.mark.parametrize(
    "private",
    [
        "13912345678",
        "139 1234 5678",
        "6222-0212-3456-7890",
        "11010519491231002X",
        "幺三九一二三四五六七八",
        "幺三九,1234,五六七八",
        "four one five five five five two six seven one",
        "li.ming88@example.com",
    ],
)
def test_private_numbers_are_replaced_by_ones_of_the_same_length(private):
    masked = mask(f"电话 {private} 要丝袜")
    assert re.fullmatch(rf"电话 .{{{len(private)}}} 要丝袜", masked)
    assert private[2:9] not in masked


def test_a_masked_number_tells_nothing_of_the_real_one():
    assert mask("电话13912345678") == mask("电话15887654321")


@pytest.mark.parametrize(
    "text", ["stm32g431rbt6", "1000-2000元的手机", "2026-10-01入住", "三五百的耳机", "one or two socks"]
)
def test_ordinary_numbers_are_left_alone(text):
    assert mask(text) == text


@given(st.text("0123456789幺二三 -@.aone", max_size=40))
def test_masking_keeps_every_offset(text):
    assert len(mask(text)) == len(text)
