from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from querycrux.values.slots import KINDS, resolve

QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
WEDNESDAY = date(2026, 9, 16)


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
    ],
)
def test_a_count_adds_up_the_party(text: str, count: int) -> None:
    assert resolve("count", text, None) == count


@pytest.mark.parametrize(
    ("text", "nights"),
    [("三晚", 3), ("一周", 7), ("三天两晚", 2), ("半个月", 15), ("一个半月", 45), ("四个晚上", 4), ("十二天", 12)],
)
def test_a_stay_is_counted_in_nights(text: str, nights: int) -> None:
    assert resolve("nights", text, None) == nights


@pytest.mark.parametrize(
    ("text", "digits"), [("幺三八，零零零零 一二", "138000012"), ("000-12 34x", "0001234X"), ("００７", "007")]
)
def test_digits_lose_their_separators_and_keep_a_final_x(text: str, digits: str) -> None:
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
    ],
)
def test_a_date_is_the_next_such_day(text: str, day: str) -> None:
    assert resolve("date", text, WEDNESDAY) == day


def test_without_today_only_a_full_date_is_read() -> None:
    assert resolve("date", "2027年2月3日", None) == "2027-02-03"
    assert [resolve("date", text, None) for text in ("明天", "10月4号", "周五", "国庆")] == [None] * 4


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("count", text) for text in ("十四五个人", "十几个", "我和两个朋友", "两到三间", "")),
        *(("nights", text) for text in ("两三天", "十来天", "三小时", "半天", "三月")),
        *(("digits", text) for text in ("x", "尾号12", "一百")),
        *(
            ("date", text)
            for text in ("下周", "七月中旬", "下午三点", "正月十二", "2月30日", "每周二", "今明两天", "十一")
        ),
        ("colour", "3"),
    ],
)
def test_doubt_gives_none(kind: str, text: str) -> None:
    assert resolve(kind, text, WEDNESDAY) is None


@QUICK
@given(
    st.sampled_from(KINDS),
    st.text() | st.text("019一两十百半个月号日天周下晚后底./", max_size=7),
    st.none() | st.dates(),
)
def test_no_text_raises(kind: str, text: str, today: date | None) -> None:
    assert isinstance(resolve(kind, text, today), int | str | None)


@QUICK
@given(st.dates(date(2000, 1, 1), date(2090, 1, 1)), st.dates())
def test_a_month_and_day_is_never_in_the_past(today: date, named: date) -> None:
    day = date.fromisoformat(str(resolve("date", f"{named.month}月{named.day}号", today)))
    assert day >= today
    assert (day.month, day.day) == (named.month, named.day)
