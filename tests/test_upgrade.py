"""What commit a05e1e4 stored: a shop with two versions and a slot model. tests/released/make.py made them."""

import json
import tarfile
from itertools import count
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import querycrux
from querycrux.base.errors import ModelError
from querycrux.project.create import override_params
from querycrux.project.layout import git
from querycrux.project.releases import Releases
from querycrux.project.upgrade import upgrade_model, upgrade_project
from querycrux.training.params import load_params
from tests.projects import run


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).parent / "released/format1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def assert_answers_as_released(project, folder):
    before = json.loads((project / "answers.json").read_bytes())
    after = [result.to_dict() for result in querycrux.load(folder).parse_many(answer["text"] for answer in before)]
    for old, new in zip(before, after, strict=True):
        if old["text"] == "green kettle":  # the released model invented a refusal, which now needs a negation
            assert old["filters"]["exclude"] == {"color": ["green"]}
            assert new["filters"] == {"product": "kettle", "color": ["green"]}
            continue
        assert new["filters"] == old["filters"] and old.keys() <= new.keys()
        for old_span, span in zip(old["spans"], new["spans"], strict=True):
            slack = 0.2 if span["label"] == "price" else 0.05  # a rule gave every budget a confidence of 1
            assert span == old_span | {"confidence": pytest.approx(old_span["confidence"], abs=slack)}


@pytest.mark.parametrize("name", ["shop", "slots"])
def test_a_lone_model_names_the_command_and_then_answers_as_before(released, name):
    folder = (released / name / "models/current").resolve().rename(released / "lone")
    with pytest.raises(ModelError, match=f"querycrux upgrade {folder}"):
        querycrux.load(folder)
    assert upgrade_model(folder) and not upgrade_model(folder)
    assert_answers_as_released(released / name, folder)


def test_a_project_keeps_its_params_overrides_own_stage_and_versions(released):
    shop = released / "shop"
    pipeline = YAML().load(shop / "dvc.yaml")
    pipeline["stages"]["mine"] = {"cmd": "echo mine"}
    YAML().dump(pipeline, shop / "dvc.yaml")
    first, second = (release.record["version"] for release in Releases(shop).all())
    assert "now up to date" in run("upgrade", shop).stdout
    params, model = load_params(shop / "params.yaml"), querycrux.load(shop / "models/current")
    assert (params.seed, params.train_intent.units, params.package.threshold) == (7, 16, 0.45)
    assert params.releases.keep == 12
    assert {"mine", "spell"} <= set(YAML().load(shop / "dvc.yaml")["stages"])
    assert model.version == second and model.parse("My Pick").filters == {"product": "my pick"}
    run("rollback", shop)
    assert querycrux.load(shop / "models/current").version == first


@pytest.mark.parametrize("step", range(4))
def test_an_upgrade_that_is_killed_at_any_step_is_finished_by_the_next(released, monkeypatch, step):
    slots, replace, steps = released / "slots", Path.replace, count()

    def killed(draft, target):
        if next(steps) == step:
            raise KeyboardInterrupt
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", killed)
    with pytest.raises(KeyboardInterrupt):
        upgrade_project(slots)
    assert upgrade_project(slots) and not upgrade_project(slots)
    assert load_params(slots / "params.yaml").seed == 7
    assert_answers_as_released(slots, slots / "models/current")


def test_train_upgrades_a_project_unasked(released):
    slots = released / "slots"
    git(slots, "init", "--quiet")
    override_params(slots, {"seed": 8})
    said = run("train", slots, "--force").stdout
    assert "Upgraded" in said and len(Releases(slots).all()) == 2
    assert querycrux.load(slots / "models/current").parse("fly from oslo to lima").filters["goal"] == ("lima",)
