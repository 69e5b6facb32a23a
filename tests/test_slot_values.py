from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from querycrux.base.examples import Mark
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.values import KINDS, ReadValues

QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
WEDNESDAY = date(2026, 9, 16)


def values(text, spans, today=WEDNESDAY, language="zh"):
    """The text, label and value of each span. Here a label is named after its kind."""
    batch, marks = Batch([text], today), []
    for words, label in spans:
        start = batch.normalized[0].index(words, marks[-1].end if marks else 0)
        marks.append(Mark(start, start + len(words), label))
    batch.marks = [marks]
    ReadValues(Stored(None, {"values": dict(zip(KINDS, KINDS, strict=True)), "language": language}, None))(batch)
    found = batch.values.get(0, {})
    return [(batch.normalized[0][mark.start : mark.end], mark.label, found.get(mark)) for mark in batch.marks[0]]


def resolve(kind, text, today, language="zh"):
    return values(text, [(Batch([text]).normalized[0], kind)], today, language)[0][2]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("两间", 2),
        ("我们俩", 2),
        ("一家三口", 3),
        ("两大一小", 3),
        ("１２位", 12),
        ("两对老夫妻", 4),
        ("我自己", 1),
        ("一百一十间", 110),
        ("三家九口", 9),
        ("两户人家五个人", 5),
        ("一家四口加一位保姆", 5),
        ("一家四口两大两小", 4),
        ("五个人三男两女", 5),
        ("六人其中两个小孩", 6),
        ("我和两个朋友", 3),
        ("老两口带个孙子", 3),
        ("两个大人一个5岁的孩子", 3),
        ("三位家长", 3),
    ],
)
def test_a_count_adds_up_the_party(text, count):
    assert resolve("count", text, None) == count


@pytest.mark.parametrize(
    ("text", "nights"),
    [("三晚", 3), ("一周", 7), ("三天两晚", 2), ("半个月", 15), ("一个半月", 45), ("四个晚上", 4), ("十二天", 12)],
)
def test_a_stay_is_counted_in_nights(text, nights):
    assert resolve("nights", text, None) == nights


@pytest.mark.parametrize(
    ("text", "digits"), [("幺三八，零零零零 一二", "138000012"), ("000-12 34x", "0001234X"), ("００７", "007")]
)
def test_digits_lose_their_separators_and_keep_a_final_x(text, digits):
    assert resolve("digits", text, None) == digits


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("明天", "2026-09-17"),
        ("大后天中午", "2026-09-19"),
        ("今晚十点左右", "2026-09-16"),
        ("周三", "2026-09-16"),
        ("礼拜一", "2026-09-21"),
        ("下周五", "2026-09-25"),
        ("这周日", "2026-09-20"),
        ("10月4号", "2026-10-04"),
        ("本月18日", "2026-09-18"),
        ("下个月八号", "2026-10-08"),
        ("17号清晨", "2026-09-17"),
        ("31号", "2026-10-31"),
        ("月底", "2026-09-30"),
        ("六月底", "2027-06-30"),
        ("国庆", "2026-10-01"),
        ("国庆第二天", "2026-10-02"),
        ("0715", "2027-07-15"),
        ("7/15 18:00", "2027-07-15"),
        ("2月29日", "2028-02-29"),
        ("Dec 18", "2026-12-18"),
        ("三天后", "2026-09-19"),
        ("下下下个星期五", "2026-10-09"),
        ("下个礼拜的礼拜二", "2026-09-22"),
        ("10月3日（周六）", "2026-10-03"),
        ("周六10月3号下午", "2026-10-03"),
        ("28年1月5号", "2028-01-05"),
        ("二零二七年元月三日", "2027-01-03"),
        ("明年元旦", "2027-01-01"),
        ("下个月的廿六号", "2026-10-26"),
        ("十月最后一天", "2026-10-31"),
        ("这个月最后一个周五", "2026-09-25"),
        ("11月第二个星期六", "2026-11-14"),
    ],
)
def test_a_date_is_the_next_such_day(text, day):
    assert resolve("date", text, WEDNESDAY) == day


def test_without_today_only_a_full_date_is_read():
    assert resolve("date", "2027年2月3日", None) == "2027-02-03"
    assert [resolve("date", text, None) for text in ("明天", "10月4号", "周五", "国庆")] == [None] * 4


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("count", text) for text in ("十四五个人", "十几个", "我和朋友们", "四家人", "两到三间", "")),
        *(("nights", text) for text in ("两三天", "十来天", "三小时", "半天", "三月")),
        *(("digits", text) for text in ("x", "尾号12", "一百")),
        *(
            ("date", text)
            for text in ("下周", "七月中旬", "下午三点", "正月十二", "2月30日", "每周二", "今明两天", "十一")
        ),
        ("colour", "3"),
    ],
)
def test_doubt_gives_none(kind, text):
    assert resolve(kind, text, WEDNESDAY) is None


@QUICK
@given(
    st.sampled_from(KINDS),
    st.text() | st.text("019一两十百半个月号日天周下晚后底./", max_size=7),
    st.none() | st.dates(),
)
def test_no_text_raises(kind, text, today):
    assert all(isinstance(resolve(kind, text, today, language), int | str | None) for language in ("zh", "en"))


@QUICK
@given(st.dates(date(2000, 1, 1), date(2090, 1, 1)), st.dates())
def test_a_month_and_day_is_never_in_the_past(today, named):
    day = date.fromisoformat(str(resolve("date", f"{named.month}月{named.day}号", today)))
    assert day >= today
    assert (day.month, day.day) == (named.month, named.day)


@pytest.mark.parametrize(
    ("start", "end", "day"),
    [
        ("12月20号", "23号", "2026-12-23"),
        ("12月30号", "2号上午", "2027-01-02"),
        ("下周五", "周日", "2026-09-27"),
        ("周五", "周五", "2026-09-25"),
        ("国庆", "第二天中午", "2026-10-02"),
        ("国庆", "三天后", "2026-10-04"),
        ("明天", "后天", "2026-09-18"),
        ("周五", "下周一", "2026-09-21"),
    ],
)
def test_an_end_is_counted_from_its_start_in_either_order(start, end, day):
    assert values(f"{start}来,{end}走", [(start, "date"), (end, "end_date")])[1][2] == day
    assert values(f"{end}走,{start}来", [(end, "end_date"), (start, "date")])[0][2] == day


@pytest.mark.parametrize(
    "spans",
    [
        [("10月3-5号", "date")],
        [("5号", "date")],
        [("10月3", "date"), ("5号", "end_date")],
        [("3-5号", "end_date")],
        [("10月3", "date"), ("5号", "date")],
    ],
)
def test_a_range_of_days_is_a_start_and_an_end_however_it_was_cut(spans):
    assert values("订10月3-5号的", spans) == [("10月3", "date", "2026-10-03"), ("5号", "end_date", "2026-10-05")]


def test_the_first_figure_of_a_range_is_a_day_and_no_month():
    assert [value for *_, value in values("3-5号", [("3-5号", "date")])] == ["2026-10-03", "2026-10-05"]


def test_parties_that_are_added_make_one_count():
    spans = [("一家四口", "count"), ("一位司机", "count")]
    assert values("一家四口再加一位司机", spans) == [("一家四口再加一位司机", "count", 5)]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("count", "2 adults and one child", 3),
        ("count", "four including 1 baby", 4),
        ("count", "two or three", None),
        ("nights", "a week", 7),
        ("nights", "three nights", 3),
        ("digits", "five oh 12-34", "501234"),
        ("date", "tomorrow at 6pm", "2026-09-17"),
        ("date", "next Friday", "2026-09-25"),
        ("date", "Dec 18", "2026-12-18"),
        ("date", "the 3rd of March", "2027-03-03"),
        ("date", "2027-02-03", "2027-02-03"),
        ("date", "7/15", "2027-07-15"),
        ("date", "明天", None),
    ],
)
def test_an_english_model_reads_english(kind, text, value):
    assert resolve(kind, text, WEDNESDAY, "en") == value
