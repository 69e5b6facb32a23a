import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from querycrux.base.errors import DataError
from querycrux.readers.files import Tally, files_under
from querycrux.readers.lexicons import read_lexicon
from querycrux.readers.logs import read_log, read_queries
from querycrux.readers.resources import read_synonyms
from tests.projects import write

SEARCHES = [("黑色丝袜", 1200), ("null", 2), ("007", 3), ('27" 显示器, 曲面', 1), ("连衣裙上面的纽扣", 5)]
CLEAN = 'query,count\n黑色丝袜,1200\nnull,2\n007,3\n"27"" 显示器, 曲面",1\n连衣裙上面的纽扣,5\n'


def searches(path, **columns):
    return [search[:2] for search in read_log(path, columns, Tally())]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN.encode()),
        ("bom.csv", CLEAN.encode("utf-8-sig")),
        ("old-mac.csv", CLEAN.replace("\n", "\r").encode()),
        ("zipped.CSV.gz", gzip.compress(CLEAN.encode())),
        ("titled.csv", f"Search report, October\n,\n\n{CLEAN.replace('query', ' QUERY ')},\n\n".encode()),
        ("totalled.csv", f"```csv\n{CLEAN.replace('1200', '1.2E+03')}合计,1211\n```\n".encode()),
        ("list.json", json.dumps([{"query": q, "count": n} for q, n in SEARCHES], indent=1).encode()),
        ("thousands.csv", CLEAN.replace("1200", '"1,200"').encode()),
        ("semicolons.csv", "\n".join(["Text;Count", *(f"{q};{n}" for q, n in SEARCHES)]).encode()),
        ("raw.tsv", "\n".join(["count\tquery", *(f"{n}\t{q}" for q, n in SEARCHES)]).encode()),
        ("rows.jsonl", "\n".join(json.dumps({"Query": q, "count": n}) for q, n in SEARCHES).encode()),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert searches(tmp_path / name) == SEARCHES


def test_a_workbook_with_a_cover_sheet_and_a_title_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this report"])
    sheet = book.create_sheet()
    for row in [["十月搜索词报表"], [], ["关键词", "搜索次数"], *SEARCHES]:
        sheet.append(row)
    book.save(tmp_path / "report.xlsx")
    assert searches(tmp_path / "report.xlsx") == SEARCHES


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_another_encoding_is_read_once_it_is_named_and_is_refused_until_then(tmp_path, encoding):
    (log := tmp_path / "log.csv").write_bytes(CLEAN.replace("query,count", "搜索词,搜索次数").encode(encoding))
    assert [search[:2] for search in read_log(log, {}, Tally(), encoding)] == SEARCHES
    with pytest.raises(DataError, match=r"not UTF-8 text.*--encoding"):
        searches(log)


def test_parquet_reads_the_same(tmp_path):
    pq.write_table(pa.table(list(zip(*SEARCHES, strict=True)), ["text", "count"]), tmp_path / "log.parquet")
    assert searches(tmp_path / "log.parquet") == SEARCHES


def test_every_line_of_a_plain_list_is_a_query(tmp_path):
    lines = ['"quoted" socks', "text", "red, green; blue", "# 2 pencil"]
    assert list(read_queries(write(tmp_path / "log.txt", *lines))) == lines


def test_a_late_quotation_mark_in_unquoted_tabs_is_part_of_the_query(tmp_path):
    log = write(tmp_path / "log.tsv", "query\tcount", *["socks\t1"] * 2000, '"no show" socks\t2')
    assert searches(log)[-1] == ('"no show" socks', 2)


def test_an_unusual_header_is_an_error_until_it_is_named(tmp_path):
    log = write(tmp_path / "log.csv", "Suchbegriff,Anzahl", "Socken,3")
    with pytest.raises(DataError, match=r"log\.csv has no query column.*ingest\.columns"):
        searches(log)
    assert searches(log, query="Suchbegriff", count="Anzahl") == [("Socken", 3)]


def test_skipped_rows_are_counted_by_reason(tmp_path):
    tally = Tally()
    list(read_log(write(tmp_path / "log.csv", "query,count", "socks,1", "", ",4", "x" * 1001 + ",1"), {}, tally))
    assert (tally.read, dict(tally.skipped)) == (1, {"blank": 1, "no query": 1, "over 1,000 characters": 1})


@pytest.mark.parametrize("count", ["1250", "1,250", "1.250", "1 250", "1250.0", "1.25E+03", "1.250E+03", "1.25k"])
def test_a_count_reads_the_same_however_it_is_written(tmp_path, count):
    [search] = read_log(write(tmp_path / "log.csv", "query,count", f'socks,"{count}"'), {}, Tally())
    assert search.times == 1250


def test_a_date_is_read_where_it_is_certain_and_reported_where_it_is_not(tmp_path):
    times, tally = ["2026-10-03 08:00", "2026/10/3", "46298", "1791000000", "03/10/2026"], Tally()
    log = write(tmp_path / "log.csv", "query,date", *(f"socks,{time}" for time in times))
    assert [search.day for search in read_log(log, {}, tally)] == [20729, 20729, 20729, 20729, 0]
    assert "year first (first at row 6)" in str(tally)


def test_hidden_locked_and_unfinished_files_are_passed_over(tmp_path):
    for name in ("a.csv", ".DS_Store", "~$a.xlsx", "b.csv.part", "sub/c.txt"):
        write(tmp_path / name, "socks")
    assert [file.name for file in files_under(tmp_path)] == ["a.csv", "c.txt"]


@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        ("list.txt", ["# mine", "丝袜"], [("丝袜", "product", "丝袜", None)]),
        ("table.csv", ["term,label,value", "阿迪,Brand,adidas"], [("阿迪", "brand", "adidas", None)]),
        (
            "google.txt",
            ["# Google_Product_Taxonomy_Version: 1", "2271 - Apparel > Dresses"],
            [("Apparel > Dresses", "category", "Apparel > Dresses", "2271")],
        ),
        (
            "shopify.txt",
            ["gid://shopify/TaxonomyCategory/a-1   : 服饰 > 袜子"],
            [("服饰 > 袜子", "category", "服饰 > 袜子", "gid://shopify/TaxonomyCategory/a-1")],
        ),
    ],
)
def test_each_form_of_lexicon_gives_its_terms(tmp_path, name, lines, expected):
    assert [term[:4] for term in read_lexicon(write(tmp_path / name, *lines), Tally())] == expected


def test_only_true_synonyms_are_read_from_cilin(tmp_path):
    file = write(
        tmp_path / "synonyms.txt", "Bn01A01= 宾馆 旅馆", "Bn01A02# 饭馆 茶馆", "Bn01A03@ 驿站", "sofa bed, futon"
    )
    assert list(read_synonyms(file, Tally())) == [["宾馆", "旅馆"], ["sofa bed", "futon"]]
