import csv
import gzip
import io
import json
import random
import tracemalloc

import openpyxl
import pytest

from querycrux.base.errors import DataError
from querycrux.readers.files import Tally
from querycrux.readers.logs import read_log, read_queries
from tests.projects import write

EXPECTED = [("desk lamp", 1200), ("rug", 35)]


def searches(path, tally=None, **settings):
    return [search[:2] for search in read_log(path, {}, tally or Tally(), **settings)]


@pytest.mark.parametrize(
    "report",
    [
        "# ----\n# Site, all users\n# ----\n\nSearch term,Event count\n,1535,Grand total\n"
        "(not set),300\ndesk lamp,1200\nrug,35",
        "# Start date: 20260901\nSearch term,Total users,Event count\ndesk lamp,9,1200\nrug,2,35\n\n"
        "# Pages\nPage,Views\nHome,7",
        "Top queries,Clicks,Impressions,CTR,Position\ndesk lamp,40,1200,3.3%,2\nrug,0,35,0%,18",
        '"ID","Search Query","Store","Results","Hits"\n"1","desk lamp","Main","8","1200"\n"2","rug","Main","3","35"',
        "search,count,nbHits\ndesk lamp,1200,8\nrug,35,3",
        "数据说明：仅供参考\n\n统计日期,搜索词,点击率,搜索人气\n"
        '2026-09-01,desk lamp,3%,"1,200 ~ 2,500"\n2026-09-01,rug,1%,35',
        "搜索词,访客数\n总计,1235\ndesk lamp,0.12万\nrug,35",
    ],
    ids=["ga4-exploration", "ga4-report", "search-console", "magento", "algolia", "sycm-market", "sycm-shop"],
)
def test_each_report_gives_its_queries_and_counts(tmp_path, report):
    assert searches(write(tmp_path / "report.csv", report)) == EXPECTED


def test_an_apis_answer_gives_the_rows_that_it_wraps(tmp_path):
    answer = {"searches": [{"search": query, "count": count, "nbHits": 4} for query, count in EXPECTED]}
    assert searches(write(tmp_path / "top.json", json.dumps(answer, indent=1))) == EXPECTED


def test_hits_with_no_column_of_results_are_results_and_the_tally_says_so(tmp_path):
    tally = Tally()
    assert searches(write(tmp_path / "log.csv", "query,hits", "rug,300"), tally) == [("rug", 1)]
    assert str(tally).endswith("columns used: 'query' as query\n  columns ignored: 'hits'")
    assert Tally.restored(json.loads(json.dumps(vars(tally)))) == tally


def test_a_hidden_sheet_is_skipped_and_counted(tmp_path):
    book, tally = openpyxl.Workbook(), Tally()
    book.active.append(["query", "count"])
    book.active.append(["last year's", 9])
    book.active.sheet_state = "hidden"
    shown = book.active = book.create_sheet()
    for row in [("query", "count"), *EXPECTED]:
        shown.append(row)
    book.save(tmp_path / "report.xlsx")
    assert searches(tmp_path / "report.xlsx", tally) == EXPECTED
    assert tally.skipped == {"a hidden sheet": 1}


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_a_row_that_reads_keyword_swallows_none_above_it(tmp_path, name):
    lines = ["rug", "desk lamp", "keyword", "red, green socks"]
    assert list(read_queries(write(tmp_path / name, *lines))) == lines


@pytest.mark.parametrize("wrap", [lambda record: record, lambda record: {"_id": "x", "_source": record}])
def test_ubi_events_find_their_queries_in_the_file_beside_them(tmp_path, wrap):
    def event(action, query_id, product, **more):
        return {"action_name": action, "query_id": query_id, "event_attributes": {"object": product}, **more}

    queries = [{"query_id": "q1", "user_query": "rug", "query": '{"match_all": {}}', "timestamp": 1791000000000}]
    events = [
        event("impression", "q1", {"object_id": "P1"}),
        event("click", "q1", {"object_id": "P2", "description": "Jute Rug"}),
        event("add_to_cart", "q1", {"object_id": "P2"}),
        event("click", "q2", {"object_id": 77}, user_query="lamp"),
        event("click", "gone", {"object_id": "P3"}),
        {"action_name": "login"},
    ]
    for name, records in ("queries", queries), ("events", events):
        write(tmp_path / f"{name}.jsonl", *(json.dumps(wrap(record)) for record in records))
    assert list(read_log(tmp_path / "queries.jsonl", {}, Tally())) == [("rug", 1, 20729, "")]
    tally = Tally()
    assert list(read_log(tmp_path / "events.jsonl", {}, tally)) == [("rug", 1, 0, "P2"), ("lamp", 1, 0, "77")]
    assert tally.skipped.total() == 4


@pytest.mark.parametrize(
    "bad", ['"55 inch" tv,3', '"55 inch tv,3', "red, green socks,3", "x" * 3_000_000], ids=lambda row: row[:12]
)
def test_a_bad_csv_row_costs_only_itself(tmp_path, bad):
    log, tally = write(tmp_path / "log.csv", "query,count", "desk lamp,1200", bad, "rug,35", 'tv 55",2'), Tally()
    assert searches(log, tally) == [*EXPECTED, ('tv 55"', 2)]
    assert {*tally.skipped.values()} == {1}
    assert {*tally.first_rows.values()} == {3}
    with pytest.raises(DataError, match=r"log\.csv, row 3"):  # `parse` has no tally to show
        list(read_queries(log))


@pytest.mark.parametrize(
    "bad",
    [
        '{"query": "cut',
        "[" * 100_000,
        '{"a":' * 100_000,
        '{"a":' * 500 + "1" + "}" * 500,
        '{"query": "\\ud83d"}',
        "[1]",
    ],
    ids=lambda row: f"{row[:9]}{len(row)}",
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_json_row_costs_only_itself(tmp_path, bad, place):
    lines, tally = [json.dumps({"query": query, "count": count}) for query, count in EXPECTED], Tally()
    lines.insert(place, bad)
    assert searches(write(tmp_path / "log.jsonl", *lines), tally) == EXPECTED
    assert tally.skipped.total() == 1


@pytest.mark.parametrize("name", ["one.txt.gz", "one.csv.gz", "one.jsonl.gz", "one.json.gz", "one.xml.gz"])
def test_an_archive_of_one_huge_line_takes_little_memory(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"a" * 2**20) * 64)
    tracemalloc.start()
    try:
        assert searches(tmp_path / name) == []
    except DataError as error:
        assert name in str(error)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 24 * 2**20


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.txt.gz", gzip.compress(b"SECRET\n" * 99)[:-9], "cannot be read"),
        ("text.xlsx", b"query\nSECRET\n", "not a workbook"),
        ("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "is not UTF-8 text"),
        ("headless.csv", b"SECRET,3\nrug,2\n", "no query column"),
        ("other.jsonl", b'{"said": "SECRET"}\n', "no query column"),
        ("cut.json", b'[\n {"query": "SECRET"},\n {"que', "row 3: not JSON"),
        (
            "japanese.txt",
            "黒い靴下\nスマホケース\n赤いかばん\n".encode("shift_jis") * 3,
            r"not UTF-8 text.*ingest\.encoding",
        ),
    ],
)
def test_a_broken_log_is_refused_with_its_cause_and_none_of_its_text(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"{name}.*{message}") as error:
        searches(tmp_path / name)
    assert "SECRET" not in str(error.value)


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("gbk", ["黑色丝袜", "上衣"]),
        ("big5", ["黑色絲襪", "手機保護殼", "連衣裙"]),
        ("cp1252", ["wall décor", "men’s socks"]),
        ("utf-8", ["BMW脚垫", "MZ键盘"]),
        ("utf-16-be", ["socks", "黑色丝袜", "red shoes"]),
    ],
)
def test_auto_guesses_a_short_files_encoding(tmp_path, encoding, lines):
    assert list(read_queries(write(tmp_path / "log.txt", *lines, encoding=encoding), {}, "auto")) == lines


def test_the_setting_decodes_what_cannot_be_told_but_spares_a_starters_files(tmp_path):
    # These bytes are valid UTF-8 too.
    assert searches(write(tmp_path / "log.txt", "皮鞋", encoding="gbk"), encoding="gbk") == [("皮鞋", 1)]
    assert searches(write(tmp_path / "sample_logs/searches.txt", "皮鞋"), encoding="gbk") == [("皮鞋", 1)]


@pytest.mark.parametrize("words", [["wall décor", "café"], ["黑色丝袜", "连衣裙"]])
def test_one_cut_character_costs_only_its_row(tmp_path, words):
    whole, cut = (word.encode() for word in words)
    (tmp_path / "log.txt").write_bytes(b"\n".join([whole, cut[:-1], whole, b""]))
    tally = Tally()
    assert searches(tmp_path / "log.txt", tally) == [(words[0], 1)] * 2
    assert "skipped 1: not UTF-8 text" in str(tally)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path, delimiter, quoting):
    chance = random.Random(0)
    pieces = ["rug", "地毯", '55"', "men's", "a,b", "c;d", "e|f", '"quoted"', "\\", "#1", "'tis", "two\nlines"]
    for _ in range(30):
        rows = [(" ".join(chance.choices(pieces, k=2)), chance.randint(1, 99)) for _ in range(chance.randint(1, 6))]
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("query", "count"), *rows])
        (tmp_path / "log.csv").write_bytes(text.getvalue().encode())
        assert searches(tmp_path / "log.csv") == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("unnamed.csv", b"query,\nrug,x\n\n# 2 pencil,\n"),
        ("damaged.csv", b"query,caf\xc3\xa9 caf\xc3\xa9 caf\xc3\nrug,x\n# 2 pencil,x\n"),
        ("events.csv", b"action_name,query_id,user_query,object_id\nclick,1,rug,7\nclick,2,# 2 pencil,8\n"),
        ("json.log", b'{"query": "rug"}\n{"query": "# 2 pencil"}\n'),
    ],
)
def test_an_odd_header_or_ending_changes_no_query(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert searches(tmp_path / name, tally := Tally()) == [("rug", 1), ("# 2 pencil", 1)]
    assert b"read 2 rows" in str(tally).encode()
