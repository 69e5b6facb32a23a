"""Search logs and reports: a query, and perhaps how often, when, and what was clicked."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from querycrux.readers.files import Tally
from querycrux.readers.tables import Headers, read_table
from querycrux.text.normalize import MAX_QUERY_LENGTH

HEADERS = {
    "query": [
        *("query", "text", "搜索词", "关键词", "搜索关键词", "查询词", "关键字", "queries", "search query"),
        *("search term", "search terms", "keyword", "keywords", "top queries"),
    ],
    "count": ["count", "搜索次数", "次数", "搜索量", "搜索人数", "searches", "total searches", "frequency", "freq"],
    "time": ["time", "timestamp", "date", "datetime", "day", "时间", "日期", "搜索时间"],
    "click": [
        *("clicked category", "click category", "点击类目", "clicked title", "click title", "clicked product"),
        *("点击商品", "点击标题", "click", "clicked"),
    ],
}
_TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计", "汇总"}
_EXCEL_EPOCH = 25_569  # a spreadsheet's number for the first day of 1970
_EPOCH = date(1970, 1, 1).toordinal()


class Search(NamedTuple):
    query: str
    times: int
    day: int  # since 1970, or 0 if unknown
    click: str


def with_columns(headers: Headers, named: Mapping[str, str]) -> Headers:
    """The usual headers, after any that params name."""
    return {field: [named[field], *usual] if field in named else usual for field, usual in headers.items()}


def read_queries(path: Path, columns: Mapping[str, str] = {}) -> Iterator[str]:
    """The query of every non-blank row, as it is written."""
    headers = with_columns(HEADERS, columns)
    return (fields["query"] for _, fields in read_table(path, headers, Tally()) if fields["query"].strip())


def read_log(path: Path, columns: Mapping[str, str], tally: Tally) -> Iterator[Search]:
    searches = 0
    for number, fields in read_table(path, with_columns(HEADERS, columns), tally):
        query, times, time = fields["query"].strip(), _count(fields.get("count", "")), fields.get("time", "").strip()
        if not query:
            tally.skip("no query", number)
        elif len(query) > MAX_QUERY_LENGTH:
            tally.skip(f"over {MAX_QUERY_LENGTH:,} characters", number)
        elif times >= searches > 1 and query.lower().rstrip(":：") in _TOTALS:
            tally.skip("a total", number)
        else:
            tally.read += 1
            searches += times
            if not (day := day_of(time[:13])) and time:
                tally.skip("only the date, which must have its year first", number)
            yield Search(query, times, day or day_of(path.name), fields.get("click", "").strip())


@lru_cache(maxsize=10_000)
def _count(cell: str) -> int:
    """Counts are whole, so a mark before three digits groups thousands. Of a range, the lower end is taken."""
    ungrouped = re.sub(r"(?<=\d)[,.'’\s](?=\d{3}(?!\d|[eE]\+?\d))", "", cell)
    found = re.search(r"(\d{1,12}(?:[.,]\d+)?(?:[eE]\+?0?\d\b)?)\s*([万kK]?)", ungrouped)
    if not found:
        return 1
    return max(1, round(min(1e12, float(found[1].replace(",", ".")) * {"": 1, "万": 10_000}.get(found[2], 1000))))


@lru_cache(maxsize=10_000)
def day_of(text: str) -> int:
    """Only a date with its year first, Unix time or a serial number is read: 01/02/2026 could be two days."""
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d*)?", text):
        return int(text[:10]) // 86_400
    if re.fullmatch(r"[45]\d{4}(?:[.,]\d*)?", text):
        return int(text[:5]) - _EXCEL_EPOCH
    found = re.search(r"(20\d\d)[-/.年_](\d\d?)[-/.月_](\d\d?)", text) or re.search(r"(20\d\d)(\d\d)(\d\d)", text)
    with suppress(ValueError):
        return date(*map(int, found.groups())).toordinal() - _EPOCH if found else 0
    return 0
