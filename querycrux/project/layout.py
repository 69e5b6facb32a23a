"""Where things are in a project, and how its tools are run."""

import os
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

from querycrux.base.errors import QuerycruxError
from querycrux.training.data.store import LIBRARY, digest
from querycrux.training.params import load_params

# A wheel carries the repository's own project inside the package.
TEMPLATE = LIBRARY / "template" if (LIBRARY / "template").is_dir() else LIBRARY.parent
PINS = ".pins"


def dvc_command(*arguments: str) -> tuple[list[str], dict[str, str]]:
    """The command, and an environment in which the `python` of each stage is this interpreter."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return [sys.executable, "-m", "dvc", *arguments], os.environ | {"PATH": path}


def dvc(project: Path, *arguments: str) -> int:
    command, environment = dvc_command(*arguments)
    return subprocess.run(command, cwd=project, env=environment, check=False).returncode


def git(project: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=project, capture_output=True, text=True, check=True)
    except FileNotFoundError as error:
        raise QuerycruxError("git is not installed, and DVC needs it: install git") from error
    except subprocess.CalledProcessError as error:
        raise QuerycruxError(f"git {arguments[0]} failed in {project}: {error.stderr.strip()}") from error
    return done.stdout.strip()


def pin_code(project: Path) -> None:
    """A project holds no library source, so each source that a stage depends on is stood in for by its digest."""
    if load_params(project / "params.yaml").code != PINS:
        return
    stages = YAML(typ="safe").load(project / "dvc.yaml")["stages"].values()
    sources = {dep.removeprefix("${code}/") for stage in stages for dep in stage["deps"] if dep.startswith("${code}/")}
    for source in sources:
        installed = next(path for path in (LIBRARY / source, LIBRARY.parent / source) if path.exists())
        (project / PINS / source).mkdir(parents=True, exist_ok=True)
        (project / PINS / source / "digest").write_text(digest(installed) + "\n")
