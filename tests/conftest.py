import os

import pytest
from hypothesis import settings

import querycrux
from querycrux.project.create import override_params
from tests.projects import run

os.environ["OMP_NUM_THREADS"] = "1"  # two workers train at once
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

QUICK = {
    "catalog": {"encoder": None},  # tests download nothing
    "baseline": {"enabled": False},
    "train_crf": {"iterations": 30, "swaps": {"times": 0}},
    "pairs": {"times": 5},
    "train_intent": {"epochs": 3},
}


def train_starter(folder, starter):
    run("init", folder, "--starter", starter)
    override_params(folder, QUICK)
    run("train", folder)
    return folder


@pytest.fixture(scope="session")
def chinese_project(tmp_path_factory):
    return train_starter(tmp_path_factory.mktemp("zh") / "shop", "shop_zh")


@pytest.fixture(scope="session")
def chinese(chinese_project):
    return querycrux.load(chinese_project / "models/current")


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    return querycrux.load(train_starter(tmp_path_factory.mktemp("en") / "shop", "shop_en") / "models/current")
