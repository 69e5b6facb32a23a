"""Domains without products: labels that a user brings, and the hotel starter."""

import json
import shutil
from datetime import date

import pytest

import querycrux
from querycrux.project.create import override_params
from querycrux.project.layout import dvc, pin_code
from tests.imports import ROOT
from tests.projects import run, write

pytestmark = pytest.mark.xdist_group("chinese")


@pytest.fixture(scope="module")
def hotel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    colors = ["红色", "蓝色", "白色", "米色", "灰色", "绿色", "黑色", "粉色"]
    rows = [
        phrase.format(f"[{color}](颜色)") for phrase in ("墙要{}的", "有{}的窗帘吗", "{}床单不要") for color in colors
    ]
    project = folder / "模型 一"
    run("init", project, "--starter", "hotel_zh", "--labelled", write(folder / "标注.txt", *rows))
    override_params(project, {"train_crf": {"iterations": 30, "context": {"epochs": 5}}})
    run("train", project)
    return project


def test_the_hotel_starter_holds_its_floor_and_skips_the_intention_stages(hotel):
    assert json.loads((hotel / "out/evaluate/metrics.json").read_bytes())["starter"]["span_f1"] > 0.75
    assert not (hotel / "models/current/attention.onnx").exists()


def test_counts_dates_and_spoken_numbers_resolve_to_values(hotel):
    model = querycrux.load(hotel / "models/current")
    result = model.parse("明天入住，要两间标间住三晚，电话幺三八零零零零一二三四", today=date(2027, 1, 31))
    assert result.central is None
    assert result.to_dict()["filters"] == {
        "order_time": ["2027-02-01"],
        "room_count": [2],
        "room_type": ["标准间"],
        "how_long": [3],
        "client_phone": ["13800001234"],
    }


def test_a_chinese_label_in_a_folder_with_a_space_trains_and_parses(hotel):
    assert json.loads(run("parse", "墙要紫色的", cwd=hotel).stdout)["filters"] == {"颜色": ["紫色"]}


def test_two_models_in_one_process_leave_each_other_alone(hotel, chinese):
    queries = ["要两间大床房", "红色连衣裙配黑丝袜"]
    alone = [json.loads(line) for line in run("parse", *queries, cwd=hotel).stdout.splitlines()]
    before = chinese.parse_many(queries)
    assert [result.to_dict() for result in querycrux.load(hotel / "models/current").parse_many(queries)] == alone
    assert chinese.parse_many(queries) == before


def test_a_bad_file_leaves_no_half_made_project(tmp_path):
    rows = write(tmp_path / "rows.jsonl", '{"text": "丝袜", "spans": [[0, 9, "product"]]}')
    assert "rows.jsonl, row 1" in run("init", tmp_path / "new", "--language", "zh", "--labelled", rows, expect=1).stderr
    assert not (tmp_path / "new").exists()


def test_editing_a_source_file_reruns_its_stages(hotel, tmp_path, monkeypatch, capfd):
    project = shutil.copytree(hotel, tmp_path / "project", symlinks=True)
    for folder in ("querycrux", "stages"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr("querycrux.project.layout.LIBRARY", tmp_path / "querycrux")

    def stale():
        pin_code(project)
        capfd.readouterr()
        dvc(project, "status", "--json")
        return set(json.loads(capfd.readouterr().out))

    assert stale() == set()
    write(tmp_path / "querycrux/text/normalize.py", "# edited")
    assert {"ingest", "match", "train_crf"} <= stale()
