"""A small shop's own files, through init, train and a retrain."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

import querycrux
from querycrux.project.create import override_params
from querycrux.project.layout import dvc, git
from tests.manual import follow
from tests.projects import run, write

pytestmark = pytest.mark.xdist_group("english")
PRIVATE = ["13912345678", "幺五八七六五四三二幺零", "6222021234567890", "li.ming88@example.com"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    catalog = write(
        folder / "products.csv",
        "商品标题;类目;类目ID;品牌;颜色",
        "NIKE 男子缓震跑鞋;鞋靴 > 跑鞋;0042;NIKE;黑色",
        "云岫真丝连衣裙;女装 > 连衣裙;0007;云岫Studio;红色",
        encoding="utf-8-sig",
    )
    searches = [f"跑鞋 发货联系{number},3" for number in PRIVATE] + ["黑色跑鞋,9", "红色连衣裙,5", "耐克跑鞋,2"]
    log = write(folder / "searches.csv", "十月搜索词", "搜索词,搜索次数", *searches, encoding="gbk")
    labelled = write(folder / "labelled.txt", *(f"要[跑鞋](product)，联系{number}" for number in PRIVATE))
    said = run(
        "init", folder / "my-shop", "--catalog", catalog, "--logs", log, "--labelled", labelled, "--encoding", "auto"
    ).stdout
    assert "read 7 rows" in said and "2 product, 2 brand, 2 color" in said and "teacher on" in said
    project = folder / "my-shop"
    for file in (project / "data/labelled/starter").iterdir():
        write(file, *file.read_text(encoding="utf-8").split("\n")[:: 4 if file.stem == "keyword" else 25])
    quick = {
        "catalog": {"encoder": None},
        "teach": {"enabled": False},
        "baseline": {"parser": "no-such-folder"},
        "train_crf": {"iterations": 20},
    }
    override_params(project, quick | {"pairs": {"times": 2}, "train_intent": {"epochs": 2, "units": 32}})
    run("train", project)
    return project


@pytest.fixture(scope="module")
def retrained(shop, tmp_path_factory):
    project = shutil.copytree(shop, tmp_path_factory.mktemp("again") / "my-shop", symlinks=True)
    write(project / "data/lexicon/mine.csv", "term,label,value", "咕噜噜,brand,Gululu", "蹦蹦嚓,product,")
    run("train", project, "--force")
    return project


@pytest.fixture
def copy(shop, tmp_path):
    return shutil.copytree(shop, tmp_path / "copy", symlinks=True)


def current(shop):
    return querycrux.load(shop / "models/current")


def test_answers_carry_the_shops_category_id_and_brand_spelling(shop):
    result = current(shop).parse("耐克跑鞋")
    assert result.filters == {"product": "跑鞋", "category_id": "0042", "brand": ("NIKE",)}
    assert all(span.known for span in result.spans)


def test_a_missing_parser_is_reported_and_stops_nothing(shop):
    assert json.loads((shop / "out/evaluate/metrics.json").read_bytes())["dependency_baseline"] == "unavailable"


def test_private_numbers_reach_no_output_but_the_callers_own(shop):
    files = [file for name in ("out", "models", ".cache") for file in (shop / name).rglob("*") if file.is_file()]
    written = "".join(
        str(pq.read_table(file).to_pylist()) if file.suffix == ".parquet" else file.read_bytes().decode(errors="ignore")
        for file in files
    )
    assert "发货联系" in written and [number for number in PRIVATE if number[2:10] in written] == []
    assert PRIVATE[0] in current(shop).parse(f"跑鞋 {PRIVATE[0]}").text


def test_logs_never_enter_git(copy):
    git(copy, "add", "--all")
    assert "data/logs" not in git(copy, "ls-files") and "dvc.lock" in git(copy, "ls-files")


def test_a_blank_log_stops_the_retrain_and_the_served_model_stays(shop, copy):
    (copy / "data/logs/searches.csv").unlink()
    write(copy / "data/logs/blank.txt", "", "  ")
    assert "blank.txt: no row holds a query" in run("train", copy, expect=1).stderr
    assert current(copy).version == current(shop).version


def test_a_term_added_to_the_lexicon_is_found_after_a_retrain(shop, retrained):
    before, after = current(shop), current(retrained)
    assert after.parse("黑色咕噜噜蹦蹦嚓").filters == {"product": "蹦蹦嚓", "color": ("黑色",), "brand": ("Gululu",)}
    assert "Gululu" not in before.parse("黑色咕噜噜蹦蹦嚓").filters.get("brand", ())


def test_the_manuals_commands_and_examples_run(shop, retrained, tmp_path):
    (files := tmp_path / "files").mkdir()
    shutil.copy(shop.parent / "products.csv", files)
    book = Workbook()
    for row in (["搜索词", "搜索次数"], ["黑色跑鞋", 9]):
        book.active.append(row)
    book.save(files / "searches.xlsx")
    said = follow(shutil.copytree(retrained, tmp_path / "my-shop", symlinks=True), files)
    answers = [json.loads(output[output.index("{") :]) for line, output in said.items() if "curl" in line]
    assert answers[0]["text"] == "黑色丝袜" and not any("detail" in answer for answer in answers)
    assert "Rolled back" in said["querycrux rollback my-shop"] and "pushed" in said["dvc push"]


def test_a_clone_restores_the_data_from_a_remote_and_rebuilds_the_model_without_the_logs(copy, tmp_path):
    assert dvc(copy, "remote", "add", "--default", "store", str(tmp_path / "store")) == dvc(copy, "push") == 0
    git(copy, "add", "--all")
    git(copy, "commit", "--message", "Retrain")
    git(tmp_path, "clone", str(copy), "clone")
    clone = tmp_path / "clone"
    assert dvc(clone, "pull", "ingest") == dvc(clone, "repro", "--downstream", "match") == 0
    assert querycrux.load(clone / "out/package").version == querycrux.load(copy / "out/package").version
