"""The Chinese starter, trained briefly by the real `dvc repro`."""

import json
import multiprocessing
import re
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import querycrux
from querycrux.answers import answer_all
from querycrux.base.errors import ModelError, QueryError
from querycrux.project.layout import dvc
from tests.imports import ROOT
from tests.projects import run, write

pytestmark = pytest.mark.xdist_group("chinese")
QUERIES = (ROOT / "data/sample_logs/searches.txt").read_text(encoding="utf-8").split("\n")[:1500:10]


def found(result):
    return {(span.label, span.start, span.end) for span in result.spans}


def test_the_starter_holds_its_quality_floor_and_beats_the_rules(chinese_project):
    metrics = json.loads((chinese_project / "out/evaluate/metrics.json").read_bytes())["starter"]
    assert metrics["central"] > 0.85 and metrics["span_f1"] > 0.8
    assert metrics["central"] > 0.25 + max(metrics["first_term"], metrics["last_term"])


def test_a_second_repro_runs_nothing(chinese_project, capfd):
    assert dvc(chinese_project, "repro") == 0
    assert "Running stage" not in capfd.readouterr().out


def test_the_readme_example_gives_the_filters_that_it_shows(chinese):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    query, shown = re.search(r'model\.parse\("(.+?)"\)', readme)[1], re.search(r"# (\{.+\})", readme)[1]
    assert chinese.parse(query).to_dict()["filters"] == json.loads(shown)


@pytest.mark.parametrize(
    ("query", "central"),
    [
        ("想给我的连衣裙配双丝袜", "丝袜"),
        ("连衣裙上面的绿色纽扣", "纽扣"),
        ("连衣裙上面有绿色纽扣", "连衣裙"),
        ("藍色運動鞋", "运动鞋"),
        ("stm32g431rbt6", None),
    ],
)
def test_the_wanted_product_is_central(chinese, query, central):
    assert chinese.parse(query).filters.get("product") == central


@pytest.mark.parametrize(
    ("query", "spans"),
    [
        ("黑色羽绒服装饰少一点的", {("product", 2, 5)}),
        ("买 nike  跑鞋", {("brand", 2, 6), ("product", 8, 10)}),
        ("🎁红色围巾", {("color", 1, 3)}),
        ("2㎏大米", {("product", 2, 4)}),
        ("new balance跑鞋", {("brand", 0, 11)}),
        ("Levi's牛仔裤", {("brand", 0, 6)}),
    ],
)
def test_offsets_are_in_the_text_as_given(chinese, query, spans):
    assert spans <= found(chinese.parse(query))


@pytest.mark.parametrize("signs", ["🌸🌸", "『』"])
def test_signs_that_training_never_saw_stay_out_of_spans(chinese, signs):
    spans = [span.text for result in chinese.parse_many(QUERIES) for span in result.spans]
    decorated = chinese.parse_many(signs[0] + query + signs[1] for query in QUERIES)
    kept = [span.text for result in decorated for span in result.spans]
    assert not set(signs) & set("".join(kept)) and len(kept) > 0.95 * len(spans)


def test_spellings_and_aliases_share_a_value_and_keep_their_text(chinese):
    brands = [result.spans[0] for result in chinese.parse_many(["NIKE鞋", "Nike鞋", "nike鞋", "阿迪卫衣"])]
    assert [(span.text, span.value) for span in brands] == [
        ("NIKE", "Nike"),
        ("Nike", "Nike"),
        ("nike", "Nike"),
        ("阿迪", "adidas"),
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ＵＳＢ风扇５０元以内", {"price": {"max": 50}}),
        ("2千5以内的手机", {"product": "手机", "price": {"max": 2500}}),
        ("三百多块的耳机", {"price": {"min": 300, "max": 400}}),
        ("三元牛奶", {"product": "牛奶", "price": None}),
        ("三元以内的牛奶", {"price": {"max": 3}, "brand": None}),
        ("fleece外套", {"brand": None}),
        ("小米原装充电头", {"brand": ["小米"], "fits": None}),
        ("无线鼠标", {"exclude": None}),
        ("非羊毛的围巾", {"exclude": {"material": ["羊毛"]}, "material": None}),
        ("不要蓝色和绿色的帽子", {"exclude": {"color": ["蓝色", "绿色"]}}),
        ("怎么联系你们的客服", {"product": None}),
    ],
)
def test_filters_hold_what_is_asked_and_no_more(chinese, query, expected):
    filters = chinese.parse(query).to_dict()["filters"]
    assert {key: filters.get(key) for key in expected} == expected


def test_a_device_goes_to_fits_and_not_to_the_brand(chinese):
    filters = chinese.parse("vivos7e手机壳").filters
    assert "brand" not in filters and [device.replace(" ", "") for device in filters["fits"]] == ["vivos7e"]


@pytest.mark.parametrize("query", ["", "  ", "\u200b"])
def test_a_blank_query_gives_an_empty_result(chinese, query):
    assert chinese.parse(query)[:4] == (query, None, (), {})


@given(
    st.lists(
        st.text(max_size=6) | st.sampled_from(["丝袜", "红色", "㎏", "½", "\ud800", "50元以内", "ﬁ", " Nike"]),
        max_size=8,
    )
)
def test_any_text_parses_and_each_span_gives_its_text(chinese, parts):
    result = chinese.parse("".join(parts))
    assert all(
        span.text == result.text[span.start : span.end] != "" and 0 <= span.confidence <= 1 for span in result.spans
    )
    assert [span.start for span in result.spans] == sorted(span.start for span in result.spans)
    assert result.central is None or result.central in result.spans


def test_a_result_cannot_be_changed(chinese):
    with pytest.raises(TypeError):
        chinese.parse("五十块以内的丝袜").filters["price"]["max"] = 1


def test_a_long_query_is_refused_but_the_rest_of_a_file_is_answered(chinese, chinese_project, tmp_path):
    with pytest.raises(QueryError, match="limit is 1,000"):
        chinese.parse("袜" * 1001)
    log = write(tmp_path / "log.csv", "搜索词", "黑色丝袜", "", "袜" * 1001, "007", encoding="gbk")
    answers = list(
        map(json.loads, run("parse", "--input", log, "--encoding", "gbk", cwd=chinese_project).stdout.splitlines())
    )
    assert [(answer["text"][:4], "error" in answer) for answer in answers] == [
        ("黑色丝袜", False),
        ("袜袜袜袜", True),
        ("007", False),
    ]


def test_threads_processes_and_batches_give_the_serial_answers(chinese):
    serial = list(map(chinese.parse, QUERIES))
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(chinese.parse, QUERIES * 4)) == serial * 4
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert list(processes.map(chinese.parse, QUERIES, chunksize=75)) == serial
    assert chinese.parse_many(QUERIES) == serial


def test_a_copy_answers_the_same_in_silence_and_is_left_as_it_was(chinese, tmp_path):
    copy = shutil.copytree(chinese.folder, tmp_path / "copy")
    files = {file: file.stat().st_mtime_ns for file in copy.iterdir()}
    done = run("parse", "--model", copy, QUERIES[0], cwd=tmp_path)
    assert (json.loads(done.stdout), done.stderr) == (chinese.parse(QUERIES[0]).to_dict(), "")
    assert {file: file.stat().st_mtime_ns for file in copy.iterdir()} == files


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [("crf.npz", "", "damaged"), ("lexicon.json", "{}", "not the file"), ("model.json", '{"format": 99}', "upgrade")],
)
def test_a_damaged_or_newer_model_is_refused_with_the_remedy(chinese, tmp_path, file, content, message):
    write(shutil.copytree(chinese.folder, tmp_path / "copy") / file, content)
    with pytest.raises(ModelError, match=message):
        querycrux.load(tmp_path / "copy")


def test_an_override_applies_at_once_to_any_spelling_and_a_broken_edit_loses_none(chinese, tmp_path):
    file = tmp_path / "overrides.txt"
    model = querycrux.load(chinese.folder, overrides=file)
    write(file, "[Nike](brand/refused)[连衣裙](product)配[丝袜](product/other)")
    assert model.parse("ＮＩＫＥ 連衣裙配丝袜").filters == {"product": "连衣裙", "exclude": {"brand": ("Nike",)}}
    write(file, "连衣裙](product)")
    assert model.parse("nike连衣裙配丝袜").central[1:4] == ("连衣裙", 4, 7)


def test_evaluate_scores_any_labelled_file(chinese_project, tmp_path):
    rows = write(tmp_path / "rows.txt", "[黑色](color)[丝袜](product)", "[黑色](product)[丝袜](color)")
    scores = json.loads(run("evaluate", rows, "--json", cwd=chinese_project).stdout)
    assert (scores["span_f1"], scores["central"]["value"]) == (0.5, 0.5)


def test_each_wanted_product_is_an_item(chinese):
    assert [item["product"] for item in chinese.parse("要一条毛巾，还要一个白色脸盆").items] == ["毛巾", "脸盆"]


@pytest.mark.parametrize("around", ["{}?", " {}。", "“{}”", "{}!!  "])
def test_punctuation_around_a_query_changes_no_answer(chinese, around):
    plain, punctuated = chinese.parse_many(QUERIES), chinese.parse_many(map(around.format, QUERIES))
    assert [(result.items, result.filters) for result in punctuated] == [
        (result.items, result.filters) for result in plain
    ]


def test_an_explanation_is_of_the_answer_that_was_served(chinese):
    for answer in answer_all(chinese, QUERIES, explained=True):
        explanation = answer.pop("explanation")
        assert answer == chinese.parse(answer["text"]).to_dict()
        shares = {
            (found["start"], found["end"], found["label"]): found["central"] for found in explanation["candidates"]
        }
        assert sum(shares.values()) + explanation["no_product"] == pytest.approx(1, abs=0.02)
        if central := answer["central"]:
            assert (central["start"], central["end"], "product") in shares and explanation["no_product"] <= 0.5


def test_an_override_sets_or_removes_a_budget(chinese, tmp_path):
    file = write(tmp_path / "overrides.txt", "[话费](product)50元以内", "[耳机](product)[三百](price)")
    model = querycrux.load(chinese.folder, overrides=file)
    assert [model.parse(query).filters.get("price") for query in ("话费50元以内", "耳机三百")] == [None, {"about": 300}]
