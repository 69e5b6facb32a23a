"""Upgrading a project: its published models, its pipeline, its params and its starter."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from querycrux.base.errors import ModelError, ParamsError
from querycrux.model import FORMAT, MANIFEST, locate
from querycrux.project.layout import PINS, TEMPLATE
from querycrux.project.upgrade.models import upgrade_model, with_end_dates
from querycrux.readers.decoding import AUTO
from querycrux.training.data.store import read_json

# Each shop starter's folder, by a file that only it has.
_STARTERS = {"labelled/starter/spoken_chatty.txt": "data", "labelled/starter/spoken.txt": "starters/shop_en/data"}
# The starters' files in format 1. If a project lacks one of these, its user has removed it.
_RELEASED = ("keyword.txt", "requests_*", "sentence*", "spoken*", "products.txt", "attributes.csv", "aliases.csv")


def upgrade_project(project: Path) -> bool:
    """Whether there was anything to do."""
    changed = [_upgrade_version(manifest.parent) for manifest in _manifests(project)]
    params = _read(project / "params.yaml")
    if not isinstance(params, dict) or "format" in params or "train_intent" not in params:
        return any(changed)  # whatever else is wrong with it, loading the params will say
    if params.get("code") == PINS:
        shutil.rmtree(project / PINS, ignore_errors=True)
        _upgrade_pipeline(project)
        _add_starter_files(project / "data")
    _upgrade_params(project, params)
    print(f"Upgraded {project} to format {FORMAT}.")
    return True


def _manifests(project: Path) -> list[Path]:
    found = (*project.glob(f"models/versions/*/{MANIFEST}"), *project.glob(f"models/[!.]*/{MANIFEST}"))
    return sorted({path.resolve() for path in found})


def _upgrade_version(folder: Path) -> bool:
    try:
        return upgrade_model(folder)
    except ModelError as error:  # one damaged version must not hold back the rest
        print(f"Left as it is: {error}")
        return False


def _upgrade_pipeline(project: Path) -> None:
    """The user's own stages and plots stay. The earlier file is kept beside the new one, for any other edit."""
    file, kept = project / "dvc.yaml", project / "dvc.yaml.format1"
    if not kept.exists():
        shutil.copyfile(file, draft := project / ".dvc.yaml.part")
        draft.replace(kept)
    pipeline, old = _read(TEMPLATE / "dvc.yaml"), _read(kept)
    pipeline["stages"].update({name: stage for name, stage in old["stages"].items() if name not in pipeline["stages"]})
    pipeline.update({key: value for key, value in old.items() if key != "stages"})
    _write(file, pipeline)


def _add_starter_files(data: Path) -> None:
    for sign, starter in _STARTERS.items():
        for file in (TEMPLATE / starter).glob("*/starter/*") if (data / sign).exists() else ():
            target = data / file.relative_to(TEMPLATE / starter)
            if target.parent.is_dir() and not target.exists() and not any(map(file.match, _RELEASED)):
                shutil.copyfile(file, draft := target.with_name(f"{file.name}.part"))
                draft.replace(target)


def _upgrade_params(project: Path, params: Any) -> None:
    """Every value that the user has stays. Only the settings that are new are added."""
    if params.get("language") == "en":
        params.setdefault("catalog", _read(TEMPLATE / "starters/shop_en/params.yaml")["catalog"])
    params["ingest"].setdefault("encoding", AUTO)  # format 1 always guessed, so its files may be in any
    _fill(params, _read(TEMPLATE / "params.yaml"))
    params["releases"]["keep"] += len(list(project.glob("models/versions/*")))  # format 1 kept every version
    params["package"]["values"] = with_end_dates(params["package"]["values"])
    current = locate(project / "models/current") / MANIFEST
    if params["domain"] == "auto" and current.exists() and not read_json(current)["is_shop"]:
        params["domain"] = "slots"  # rows that name several products no longer tell it from a shop
    _write(project / "params.yaml", params)


def _fill(settings: Any, defaults: Mapping[str, Any]) -> None:
    for key, default in defaults.items():
        if key not in settings:
            settings[key] = default
        elif isinstance(default, Mapping) and isinstance(settings[key], Mapping):
            _fill(settings[key], default)


def _read(file: Path) -> Any:
    try:
        return YAML().load(file) if file.exists() else None
    except YAMLError as error:
        raise ParamsError(f"{file} is not valid YAML: {error}") from error


def _write(file: Path, content: Any) -> None:
    yaml = YAML()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 200
    yaml.dump(content, draft := file.with_name(f".{file.name}.part"))
    draft.replace(file)
