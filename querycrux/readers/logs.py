"""Search logs and reports: a query, and perhaps how often, when, and what was clicked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from querycrux.readers import ubi
from querycrux.readers.files import UTF_8, Source, Tally
from querycrux.readers.headers import plain, positions, with_columns
from querycrux.readers.tables import Row, table_rows
from querycrux.text.normalize import MAX_QUERY_LENGTH

HEADERS = {
    "query": [
        *(
            "query",
            "text",
            "搜索词",
            "关键词",
            "搜索关键词",
            "查询词",
            "关键字",
            "queries",
            "search query",
            "user query",
        ),
        *("search term", "search terms", "keyword", "keywords", "top queries", "query text", "search keyword"),
        *("search", "q", "搜索字词", "热门查询", "相关搜索词", "搜尋字詞", "關鍵字"),
    ],
    "count": [
        *("count", "搜索次数", "次数", "搜索量", "搜索人数", "searches", "total searches", "frequency", "freq"),
        *(
            "search count",
            "total unique searches",
            "event count",
            "事件数",
            "搜索人气",
            "搜索热度",
            "uses",
            "popularity",
        ),
        *(
            "hits",
            "*impressions",
            "展示",
            "展示次数",
            "展现量",
            "访客数",
            "*访客数",
            "sessions",
            "total users",
            "active users",
        ),
        *("users", "浏览量", "*clicks", "点击次数"),
    ],
    "time": [
        *("time", "timestamp", "date", "datetime", "day", "时间", "日期", "搜索时间", "统计日期", "@timestamp"),
        "event date",
    ],
    "click": [
        *("clicked category", "click category", "点击类目", "clicked title", "click title", "clicked product"),
        *("点击商品", "点击标题", "click", "clicked"),
    ],
    "click_id": ["clicked id", "clicked product id", "点击商品id", "product id", "item id", "商品id", "object id"],
}
_TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计", "汇总"}
_NO_QUERIES = {"", "(not set)", "(not provided)", "(other)", "<empty search>", "__empty__"}
_MULTIPLES = {"": 1, "k": 1000, "千": 1000, "万": 10_000, "w": 10_000, "m": 10**6, "亿": 10**8}
_EXCEL_EPOCH = 25_569  # a spreadsheet's number for the first day of 1970
_EPOCH = date(1970, 1, 1).toordinal()


class Search(NamedTuple):
    query: str
    times: int
    day: int  # since 1970, or 0 if unknown
    click: str  # the clicked title or category, or else the clicked product's id


def read_queries(
    path: Path, columns: Mapping[str, str] = {}, encoding: str = UTF_8, tally: Tally | None = None
) -> Iterator[str]:
    """The query of every non-blank row, as it is written. A bad row is an error, unless a tally counts it."""
    source = Source(path, tally or Tally(), encoding, skips_bad_rows=tally is not None)
    return (fields["query"] for _, fields in _rows(source, columns) if fields["query"].strip())


def read_log(
    path: Path, columns: Mapping[str, str], tally: Tally, encoding: str = UTF_8, others: Sequence[Path] | None = None
) -> Iterator[Search]:
    """Bad rows are skipped and counted. An event finds its query among `others`, by default the files beside it."""
    searches, file_day = 0, day_of(path.name)
    for number, fields in _rows(Source(path, tally, encoding, skips_bad_rows=True), columns, others):
        query, count, time = fields["query"].strip(), fields.get("count", "")[:40], fields.get("time", "").strip()
        times = _count(count)
        if query in _NO_QUERIES:
            tally.skip("no query", number)
        elif len(query) > MAX_QUERY_LENGTH:
            tally.skip(f"over {MAX_QUERY_LENGTH:,} characters", number)
        elif (times or 1) >= searches and (searches > 1 or (times or 1) > 1) and query.lower().rstrip(":：") in _TOTALS:
            tally.skip("a total", number)
        else:
            tally.read += 1
            searches += times or 1
            if not (day := day_of(time[:13])) and time:
                tally.skip("only the date, which must have its year first", number)
            if times is None and count.strip():
                tally.skip("only the count, which is no number", number)
            click = fields.get("click", "").strip() or fields.get("click_id", "").strip()
            yield Search(query, times or 1, day or file_day, click[:MAX_QUERY_LENGTH])


def _rows(source: Source, columns: Mapping[str, str], others: Sequence[Path] | None = None) -> Iterator[Row]:
    headers = with_columns(HEADERS, columns)

    def layout(names: tuple[str, ...]) -> dict[str, int]:
        # Magento's hits are searches, beside a column of results. Elsewhere they are the results.
        has_results = "results" in map(plain, names) or "count" in columns
        usual = positions([name if has_results or plain(name) != "hits" else "" for name in names], headers)
        if "query" in columns or not (found := ubi.layout(names)):
            return usual
        return found | {field: at for field, at in usual.items() if field in ("count", "time")}

    # A table of events may have no other sign of its header than the id of their queries.
    telling = {**headers, "query": [*headers["query"], "query id"]}
    return ubi.as_searches(source, table_rows(source, telling, layout), others)


@lru_cache(maxsize=10_000)
def _count(cell: str) -> int | None:
    """Counts are whole, so a mark before three digits groups thousands. Of a range, the lower end is taken."""
    ungrouped = re.sub(r"(?<=\d)[,.'’\s](?=\d{3}(?!\d|[eE]\+?\d))", "", cell.lower())
    found = re.search(r"(\d{1,12}(?:[.,]\d+)?(?:e\+?0?\d\b)?)\s*([千万亿]|[kwm]\b|)", ungrouped)
    return found and max(1, round(min(1e12, float(found[1].replace(",", ".")) * _MULTIPLES[found[2]])))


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
