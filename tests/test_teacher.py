"""The teach stage, with a tiny encoder built here."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from querycrux.base.errors import ParamsError
from querycrux.base.examples import ATTRIBUTE_ROLES, LOG, OTHER_PRODUCTS, Domain, Example, Mark
from querycrux.training.data.store import read_examples
from querycrux.training.params import load_params
from querycrux.training.teachers.encoder import Teacher
from querycrux.training.teachers.hub import REVISIONS
from querycrux.training.teachers.int8 import Int8Linear
from querycrux.training.teachers.labelling import taught_by_teacher
from tests.imports import ROOT
from tests.projects import tiny_encoder

NAMES = ["丝袜", "裙子", "表带", "手表", "雨伞"]
SHOP = Domain(["color", "product"], is_shop=True)


def row(owned, wanted):
    return Example(
        f"给{owned}配红{wanted}", (Mark(1, 3, "product", "other"), Mark(4, 5, "color"), Mark(5, 7, "product"))
    )


ROWS = [row(owned, wanted) for owned in NAMES for wanted in NAMES if owned != wanted]
TRAIN, UNSEEN = [*ROWS[3:], Example("你好")], ROWS[:3]


def logs(rows):
    return [Example(row.text, source=LOG) for row in rows]


def spans(row):
    return [mark[:4] for mark in row.marks]


@pytest.fixture
def params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_encoder("tiny", "给配红你好" + "".join(NAMES))
    settings = {"model": "tiny", "frozen_layers": 0, "learning_rate": 0.003, "epochs": 200, "tune_tokens": 40_000}
    return load_params(ROOT / "params.yaml").teach.model_copy(update=settings)


def test_the_teacher_labels_logs_and_fills_in_what_a_file_leaves_out(params):
    partial = replace(UNSEEN[0], marks=UNSEEN[0].marks[2:], unlabelled=("color", OTHER_PRODUCTS, ATTRIBUTE_ROLES))
    rows, answers = taught_by_teacher([*TRAIN, partial], logs(UNSEEN[1:2]), UNSEEN[2:], SHOP, params, seed=1)
    assert list(map(spans, [*rows[-2:], *answers])) == list(map(spans, UNSEEN))
    assert max(belief.score for belief in rows[-1].beliefs) > 0.8
    assert UNSEEN[2].text not in [row.text for row in rows]


def test_new_logs_cost_only_their_own_labels_and_the_budget_holds(params, monkeypatch):
    taught_by_teacher(TRAIN, logs(UNSEEN[:1]), [], SHOP, params, seed=1)
    labelled, label = [], Teacher.label
    monkeypatch.setattr(Teacher, "tune", lambda *_: pytest.fail("tuned again"))
    monkeypatch.setattr(Teacher, "label", lambda self, texts: labelled.extend(texts) or label(self, texts))
    rows, _ = taught_by_teacher(TRAIN, logs(UNSEEN), [], SHOP, params.model_copy(update={"label_tokens": 20}), seed=1)
    assert (labelled, len(rows)) == ([UNSEEN[1].text], len(TRAIN) + 2)


def test_clicks_overrule_the_teacher(params):
    clicked = Example(UNSEEN[0].text, (Mark(1, 3, "product"), Mark(5, 7, "product", "other")), LOG)
    rows, _ = taught_by_teacher(TRAIN, [clicked], [], SHOP, params, seed=1)
    assert rows[-1].centrals == [Mark(1, 3, "product")]


def test_the_teacher_learns_a_domain_without_products(params):
    def slots(row):
        return replace(row, marks=(Mark(1, 3, "来源"), Mark(5, 7, "目标")))

    rows, _ = taught_by_teacher(
        list(map(slots, ROWS[3:])), logs(UNSEEN), [], Domain(["来源", "目标"], False), params, seed=1
    )
    assert list(map(spans, rows[-3:])) == [spans(slots(row)) for row in UNSEEN]


def test_a_teacher_that_cannot_be_had_gives_the_three_remedies(params, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(ParamsError, match=r"teach\.model at a folder.*HF_ENDPOINT.*teach\.enabled"):
        Teacher(params.model_copy(update={"model": "./empty"}), SHOP)


def test_a_cached_teacher_is_loaded_at_its_pinned_revision_without_asking_the_hub(tmp_path):
    name = "FacebookAI/roberta-base"
    tiny_encoder(tmp_path / f"hub/models--{name.replace('/', '--')}/snapshots/{REVISIONS[name]}", "ab")
    code = f"from querycrux.training.teachers.hub import pretrained; print(pretrained({name!r})[1].config.hidden_size)"
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        address = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
        environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": address, "no_proxy": "*"}
        assert subprocess.check_output([sys.executable, "-c", code], env=environment, timeout=300).split() == [b"32"]
        silent_hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent_hub.accept()


def test_a_deleted_logs_labels_are_forgotten(params, tmp_path):
    quick = params.model_copy(update={"epochs": 1})
    for rows in (UNSEEN, UNSEEN[:1]):
        taught_by_teacher(TRAIN, logs(rows), [], SHOP, quick, seed=1)
    (kept,) = tmp_path.glob(".cache/teachers/*/*.parquet")
    assert [row.text for row in read_examples(kept)] == [UNSEEN[0].text]


@torch.no_grad()
def test_an_int8_layer_is_near_the_exact_one_and_ignores_the_rest_of_its_batch():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 48), torch.randn(5, 3, 64) * torch.logspace(-2, 2, 5)[:, None, None]
    quick, exact = Int8Linear(layer), layer(rows)
    assert ((quick(rows) - exact).norm(dim=-1) / exact.norm(dim=-1)).max() < 0.03
    assert torch.equal(quick(rows[:1]), quick(rows)[:1])


def test_a_stage_stops_torchs_threads_from_spinning_before_torch_loads():
    code = "import os, sys, querycrux.stages; print(os.environ['OMP_WAIT_POLICY'], 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env={}).split() == ["PASSIVE", "False"]
