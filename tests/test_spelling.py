import string

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux.catalog.spelling import SPELLING_FILE
from querycrux.catalog.terms import Term
from querycrux.languages.zh.pinyin import cut, cut_unfinished
from querycrux.steps.batch import Batch, Override, Stored
from querycrux.steps.correct import Correct
from querycrux.text.normalize import normalize
from querycrux.training.catalog import spelling_en, spelling_zh
from querycrux.training.catalog.spelling import gather

GOODS = ["water heater", "garden hose", "microwave oven", "ceiling fan", "cordless drill", "picture frame"]
GOODS += ["fluorescent tube", "hammock", "t-shirt", "leather wallet", "desk lamp", "bar stool"]
CHINESE_GOODS = ["洗衣液", "保温杯", "电饭煲", "运动鞋", "连衣裙", "手机壳", "长裤", "蛋糕", "旅包"]


def opened(folder, language, learn, terms, titles, searches):
    products = pa.table({"title": titles, "categories": [[] for _ in titles]})
    traffic = pa.table({"text": list(searches), "count": list(searches.values())})
    np.savez(folder / SPELLING_FILE, **learn(gather(terms, products, [], traffic)))
    return Correct(Stored(folder, {"language": language}, None))


@pytest.fixture(scope="module")
def english_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spelling_en")


@pytest.fixture(scope="module")
def english_step(english_folder):
    terms = [Term(name, "product", name) for name in GOODS] + [Term("Hammok", "brand", "Hammok")]
    titles = [f"Brindlewick {name} no. {number}" for name in GOODS for number in range(400)]
    titles += ["Brindlewick flourescent tube", "Heather grey t-shirt"]
    searches = {"celing fan": 90_000, "quillfeather desk lamp": 3, "zebulon zebulon zebulon kraszewskiego": 2}
    return opened(english_folder, "en", spelling_en.learn, terms, titles, searches)


@pytest.fixture(scope="module")
def chinese_step(tmp_path_factory):
    terms = [Term(name, "product", name) for name in CHINESE_GOODS]
    terms += [Term(name, "brand", name) for name in ("宝温杯", "lv", "dangao")]
    titles = [f"新款{name}{number}" for name in CHINESE_GOODS for number in range(100)]
    return opened(tmp_path_factory.mktemp("spelling_zh"), "zh", spelling_zh.learn, terms, titles, {"洗衣夜": 90_000})


def mended(step, *texts):
    step(batch := Batch(texts))
    return batch


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("gardn hose", "garden hose"),
        ("cordless drlil", "cordless drill"),
        ("hammoc", "hammock"),
        ("floressent tube", "fluorescent tube"),
        ("brindelwick desk lamp", "brindlewick desk lamp"),
        ("quilfeather desk lamp", "quillfeather desk lamp"),  # only the logs have it
        ("water heather", "water heater"),  # a real word, and one of the shop's
        ("celing fan", "ceiling fan"),  # however often it is searched for
        ("flourescent tube", "fluorescent tube"),  # though a title has it
        ("leatherwallet", "leather wallet"),
        ("micro wave oven", "microwave oven"),
        ("des klamp", "desk lamp"),
        ("Picture-Frame", "Picture Frame"),
        ("Gardn HOSE, CORDLES drill for my café", "Garden HOSE, CORDLESS drill for my café"),
    ],
)
def test_english_slips_are_mended(english_step, typed, meant):
    assert mended(english_step, typed).corrected == {0: meant}


@pytest.mark.parametrize(
    "text",
    [
        *("heather grey t-shirt", "hammok", "garden hoses", "gluten-free", "non-leather wallet", ""),
        *("garden gnome", "horse blanket", "wedding dress", "harmonica"),  # not stocked
        *("dril-205", "gardn2", "gardn_hose", "www.gardn.example", "gardn@shop.example", "#gardn"),
    ],
)
def test_right_words_brands_and_codes_are_left_alone(english_step, text):
    assert mended(english_step, text).corrected == {}


def test_what_few_searches_hold_is_not_in_the_file(english_step, english_folder):
    content = (english_folder / SPELLING_FILE).read_bytes()
    assert b"quillfeather" in content
    assert b"zebulon" not in content and b"kraszewskiego" not in content


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("电饭保", "电饭煲"),
        ("洗衣夜", "洗衣液"),  # however often it is searched for
        ("想買連衣群", "想買連衣裙"),
        ("yundongxie", "运动鞋"),
        ("lian yi qun 红色", "连衣裙 红色"),
        ("nike运动xie", "nike运动鞋"),
        ("changku", "长裤"),  # 长 is more often zhang
        ("baowenb", "保温杯"),
        ("sojike", None),
        ("soujike", "手机壳"),
        *((text, None) for text in ("宝温杯", "lv包", "dangao", "panda", "mate60手机壳", "保温被子", "type-c")),
    ],
)
def test_homophones_and_pinyin(chinese_step, typed, meant):
    assert mended(chinese_step, typed).corrected.get(0) == meant


def test_pinyin_is_cut_into_the_likeliest_syllables():
    syllables = {"dan", "dang", "gao", "ao", "xi", "an", "xian"}
    assert cut("dangao", syllables) == ("dan", "gao")
    assert cut("xian", syllables) == ("xian",)
    assert cut("dangaox", syllables) == cut_unfinished("danx", syllables) == ()
    assert cut_unfinished("dangaox", syllables) == ("dan", "gao", "x")


def test_a_mended_word_leads_back_to_the_whole_word_as_given(english_step, chinese_step):
    def as_given(step, text, *words):
        batch = mended(step, text)
        starts = [batch.normalized[0].index(word) for word in words]
        spans = [batch.alignments[0].original(at, at + len(word)) for at, word in zip(starts, words, strict=True)]
        return [text[start:end] for start, end in spans]

    text = "5㎏ gar\u200bdn hose leatherwallet"
    assert as_given(english_step, text, "garden", "leather", "wallet") == ["gar\u200bdn", "leather", "wallet"]
    assert as_given(chinese_step, "㎏ lian yi qun和shoujike", "连衣裙", "手机壳") == ["lian yi qun", "shoujike"]


def test_an_overridden_query_is_left_alone(english_step):
    batch = Batch(["gardn hose", "gardn hose"])
    batch.overrides[0] = Override([], True, [])
    english_step(batch)
    assert batch.corrected == {1: "garden hose"}


def test_a_model_without_a_speller_mends_nothing(tmp_path):
    assert mended(Correct(Stored(tmp_path, {"language": "en"}, None)), "gardn hose").corrected == {}


PIECES = ["gardn", "hose", "micro", "wave", "des", "klamp", "barstool", "lamp", "Picture", "frame", "ﬂourescent", "İ"]
PIECES += ["连衣群", "电饭", "bao", "shouji", "ke", "lianyiq", "lv", "\u0301", "\u200b", "㎏", "\n", "😀", *"   -'.,1"]
texts = st.lists(st.sampled_from(PIECES) | st.text(string.ascii_lowercase, max_size=7), max_size=10).map("".join)


@pytest.mark.parametrize("name", ["english_step", "chinese_step"])
def test_any_text_stays_aligned_and_is_mended_alike_in_any_batch(request, name):
    step = request.getfixturevalue(name)

    @given(st.lists(texts, min_size=1, max_size=4))
    def check(given_texts):
        batch = mended(step, *given_texts)
        for at, text in enumerate(given_texts):
            assert mended(step, text).corrected.get(0) == batch.corrected.get(at)
            if at in batch.corrected:
                starts, ends = batch.alignments[at]
                assert normalize(batch.corrected[at]) == batch.normalized[at] != normalize(text)
                assert len(starts) == len(ends) == len(batch.normalized[at])
                assert list(starts) == sorted(starts)
                assert all(0 <= start <= end <= len(text) for start, end in zip(starts, ends, strict=True))

    check()
