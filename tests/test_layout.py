import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.imports import ROOT, imported_by, reached_from

STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]
CHECKS_ONLY = ("errors.py", "params.py")


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_all_the_source_that_it_imports(name):
    deps = [ROOT / dep.replace("${code}", ".") for dep in STAGES[name]["deps"]]
    sources = [file for file in reached_from(ROOT / f"stages/{name}.py") if file.name not in CHECKS_ONLY]
    assert [file for file in sources if not any(file.is_relative_to(dep) for dep in deps)] == []


def test_imports_point_one_way():
    layers = {
        "training": 1,
        "papers": 1,
        "evaluation": 1,
        "project": 2,
        "stages": 3,
        "flows": 3,
        "cli": 4,
        "__main__.py": 4,
    }

    def layer(file):
        return max(layers.get(part, 0) for part in file.relative_to(ROOT).parts)

    files = [file for folder in ("querycrux", "stages", "flows") for file in (ROOT / folder).rglob("*.py")]
    assert [(file, used) for file in files for used in imported_by(file) if layer(used) > layer(file)] == []


def test_the_runtime_imports_no_training_library_and_switches_telemetry_off():
    code = (
        "import os, sys, querycrux.cli.main, querycrux.server.app, querycrux.evaluation.scoring;"
        "heavy = {'torch', 'gensim', 'dvc', 'prefect', 'spacy', 'jieba'};"
        "print(heavy & set(sys.modules), os.environ['DVC_NO_ANALYTICS'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env={}).split() == ["set()", "1"]


def test_serving_leaves_the_host_programs_modules_alone():
    code = "import querycrux.cli.main, querycrux.server.app, scipy.linalg; print(scipy.linalg.det([[2]]))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "2.0"
