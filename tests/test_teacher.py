"""The teach stage, with a tiny encoder built here."""

from dataclasses import replace

import pytest

from querycrux.base.errors import ParamsError
from querycrux.base.examples import ATTRIBUTE_ROLES, LOG, OTHER_PRODUCTS, Domain, Example, Mark
from querycrux.training.params import load_params
from querycrux.training.teachers.encoder import Teacher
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
