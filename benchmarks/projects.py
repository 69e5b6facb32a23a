"""Each benchmark is an ordinary project: `init` with public files, some params, then `train`."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from benchmarks import shops, taggers
from benchmarks.corpora import HERE, Corpora
from querycrux.project.create import KINDS, create, override_params
from querycrux.project.layout import dvc
from querycrux.training.data.store import read_json

RUNS = HERE / "runs"


class Recipe(NamedTuple):
    starter: str
    inputs: Callable[[Corpora, Path], shops.Inputs]


RECIPES = {
    "shop_zh": Recipe("shop_zh", shops.shop_zh),
    "shop_zh_unlabelled": Recipe("shop_zh", shops.shop_zh_unlabelled),
    "shop_en": Recipe("shop_en", shops.shop_en),
    "shop_en_unlabelled": Recipe("shop_en", shops.shop_en_unlabelled),
    "starter_zh": Recipe("shop_zh", partial(shops.starter_alone, "zh")),
    "starter_en": Recipe("shop_en", partial(shops.starter_alone, "en")),
    "hotel_zh": Recipe("hotel_zh", taggers.hotel_zh),
    "wnut15": Recipe("blank_en", taggers.wnut15),
    "taobao": Recipe("blank_zh", taggers.taobao),
    "snips": Recipe("blank_en", taggers.snips),
}


def make_project(name: str, corpora: Corpora) -> Path:
    """A fresh project. Only the disposable cache of an earlier one is kept, which changes no result."""
    project, kept, recipe = RUNS / name, RUNS / f".{name}.cache", RECIPES[name]
    if (project / ".cache").exists() and not kept.exists():
        (project / ".cache").rename(kept)
    shutil.rmtree(project, ignore_errors=True)
    with TemporaryDirectory() as folder:
        inputs = recipe.inputs(corpora, Path(folder))
        create(project, recipe.starter, inputs, {})
        for kind in inputs.keys() - KINDS:  # what `init` has no option for is dropped into its folder
            (project / "data" / kind).mkdir()
            for file in inputs[kind]:
                shutil.copyfile(file, project / "data" / kind / file.name)
    if (params := HERE / f"params/{name}.yaml").exists():
        override_params(project, YAML().load(params))
    if kept.exists():
        kept.rename(project / ".cache")
    return project


def trained(name: str) -> Path:
    if not (RUNS / name / "models/current").exists():
        raise SystemExit(f"this study needs a trained project: run `make benchmark NAME={name}` first")
    return RUNS / name


def copy_of(name: str, title: str) -> Path:
    project = RUNS / "variants" / name / title.replace(" ", "_")
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(trained(name), project, ignore=shutil.ignore_patterns("models", ".cache"))
    if (RUNS / name / ".cache").exists():
        shutil.copytree(RUNS / name / ".cache", project / ".cache", copy_function=os.link)
    return project


def rebuilt(project: Path) -> dict[str, Any]:
    """A changed project's scores. DVC redoes only the stages that the change touches."""
    if dvc(project, "repro", "--quiet", "evaluate"):
        raise SystemExit(f"a stage of {project} failed")
    return read_json(project / "out/evaluate/scores.json")


def variant(name: str, title: str, overrides: Mapping[str, Any]) -> dict[str, Any]:
    override_params(project := copy_of(name, title), overrides)
    return rebuilt(project)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
