from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux.base.errors import QueryError
from querycrux.catalog.terms import Lexicon, Term
from querycrux.tagging.features import TokenBatch
from querycrux.tagging.part_numbers import without_cuts
from querycrux.tagging.tagger import Proposals
from querycrux.text.normalize import check_query, match_key, normalize, normalize_aligned
from querycrux.text.tokens import split, tokenize


@pytest.mark.parametrize(
    ("written", "same"),
    [("藍色運動鞋", "蓝色运动鞋"), ("ＵＳＢ 风扇", "usb风扇"), ("L’Ore\u0301al", "l'oréal"), ("丝\u200b袜", "丝袜")],
)
def test_spellings_of_one_query_share_a_key(written, same):
    assert match_key(written) == match_key(same)


def test_offsets_survive_characters_that_change_length():
    [text], alignments = normalize_aligned(["2㎏\u200b大米"])
    assert alignments[0].original(text.index("大米"), len(text)) == (3, 5)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2½ inch", "2 1/2 inch"),
        ("Nike™ Air®", "Nike Air"),
        ("乾隆花瓶", "乾隆花瓶"),
        ("餅乾", "饼干"),
        ("йогурт ёж", "йогурт ёж"),
    ],
)
def test_normalising_keeps_what_a_text_means(written, read):
    assert normalize(written) == read


@given(st.text(st.sampled_from("乾後餅隆㎏½™é\u0301\ud800\0 a"), max_size=8) | st.text(max_size=8))
def test_every_normalised_character_points_into_the_text(written):
    [text], alignments = normalize_aligned([written])
    starts, ends = alignments.get(0) or (range(len(written)), range(1, len(written) + 1))
    assert len(starts) == len(text) and all(0 <= a < b <= len(written) for a, b in zip(starts, ends, strict=True))


def test_the_length_limit_applies_after_normalising():
    with pytest.raises(QueryError, match="limit is 1,000"):
        check_query("ﷺ" * 56)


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
    ("text", "cuts"),
    [
        ("t25 torx", "t25 |torx"),
        ("dcb205-2", "dcb205-2"),
        ("type-c线", "type-c|线"),
        ("non-white", "non|-|white"),
        ("nike42", "nike|42"),
    ],
)
def test_no_span_may_start_inside_a_part_number(text, cuts):
    tokens = tokenize([text])
    matches, count = Lexicon.of([Term("nike", "brand", "")]).phrases.find(tokens), len(tokens.table)
    spans = np.array([[0, first, count, 0] for first in range(count)])
    kept = without_cuts(Proposals(TokenBatch(tokens, matches, (), None), None, spans, np.ones(count))).spans
    starts = [tokens.ranges(0)[first][0] for first in kept[:, 1]]
    assert "|".join(text[start:end] for start, end in pairwise([*starts, None])) == cuts
