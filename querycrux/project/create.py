"""`querycrux init`: a new project from a starter and a shop's own files."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from querycrux.base.errors import DataError, QuerycruxError
from querycrux.project.layout import PINS, TEMPLATE, dvc, git, pin_code
from querycrux.project.survey import survey
from querycrux.readers.files import UTF_8, files_under

# Each starter's folders under starters/, whose params are laid over the root's in turn. The last has its data.
STARTERS = {
    "shop_zh": [],
    "shop_en": ["shop_en"],
    "hotel_zh": ["blank_zh", "hotel_zh"],
    "blank_zh": ["blank_zh"],
    "blank_en": ["blank_en"],
}
KINDS = ("logs", "lexicon", "catalog", "corpus", "labelled", "test")
_IGNORED = (
    "data/logs",
    "data/catalog",
    "data/corpus",
    "data/clusters",
    "out",
    "models",
    "set-aside",
    "dvc_plots",
    ".cache",
    ".prefect",
    ".venv",
)


def create(
    project: Path,
    starter: str | None,
    inputs: Mapping[str, Sequence[Path]],
    columns: Mapping[str, str],
    encoding: str = UTF_8,
) -> None:
    """Every file is read first, so a bad one leaves no half-made project."""
    if project.exists() and (project.is_file() or any(project.iterdir())):
        raise QuerycruxError(f"{project} exists and is not empty: choose a new folder")
    files = {kind: _files(inputs.get(kind, ())) for kind in KINDS}
    language = survey(files, columns, encoding)
    starter = starter or f"shop_{language}"
    layers = [TEMPLATE / "starters" / name for name in STARTERS[starter]]
    _copy_data((layers[-1] if layers else TEMPLATE) / "data", project / "data", files)
    can_teach = bool(files["logs"] and files_under(project / "data/labelled"))
    settings = [TEMPLATE / "starters/with_logs.yaml"] * can_teach + [layer / "params.yaml" for layer in layers]
    overrides = [
        *map(YAML().load, settings),
        {"code": PINS, "ingest": {"encoding": encoding, "columns": dict(columns)}},
    ]
    for name in ("dvc.yaml", "params.yaml", ".dvcignore"):
        shutil.copyfile(TEMPLATE / name, project / name)
    for override in overrides:
        override_params(project, override)
    (project / ".gitignore").write_text("".join(f"/{name}/\n" for name in _IGNORED))
    pin_code(project)
    _start_repository(project)
    print(f"Made {project} from the {starter} starter, with the teacher {'on' if can_teach else 'off'}.")


def override_params(project: Path, overrides: Mapping[str, Any]) -> None:
    def merge(settings: Any, changes: Mapping[str, Any]) -> None:
        for key, value in changes.items():
            if isinstance(value, Mapping):
                merge(settings[key], value)
            else:
                settings[key] = value

    yaml = YAML()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 200
    params = yaml.load(project / "params.yaml")
    merge(params, overrides)
    yaml.dump(params, project / "params.yaml")


def _files(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not (found := files_under(path)):
            raise DataError(f"{path} is missing or holds no file: check the path")
        files += found
    return files


def _copy_data(starter: Path, data: Path, files: Mapping[str, Sequence[Path]]) -> None:
    parts = ["lexicon/starter", "labelled/starter"]
    parts += [sample for kind, sample in (("test", "test/starter.txt"), ("logs", "sample_logs")) if not files[kind]]
    for file in (file for part in parts for file in files_under(starter / part)):
        target = data / file.relative_to(starter)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    for kind, paths in files.items():
        (data / kind).mkdir(parents=True, exist_ok=True)
        for number, path in enumerate(paths):
            target = data / kind / path.name
            shutil.copyfile(path, target.with_name(f"{number}-{path.name}") if target.exists() else target)


def _start_repository(project: Path) -> None:
    git(project, "init", "--quiet")
    if dvc(project, "init", "--quiet"):
        raise QuerycruxError(f"`dvc init` failed in {project}: see its message above")
    shutil.copyfile(TEMPLATE / ".dvc/config", project / ".dvc/config")
    # `dvc exp run` commits too, so a machine with no git identity is given one for this project.
    for key, value in (("user.name", "querycrux"), ("user.email", "querycrux@localhost")):
        if not git(project, "config", "--default", "", "--get", key):
            git(project, "config", key, value)
    git(project, "add", "--all")
    git(project, "-c", "commit.gpgsign=false", "commit", "--quiet", "--message", "Start a querycrux project")
