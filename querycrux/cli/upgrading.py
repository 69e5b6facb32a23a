"""The command that opens what an earlier release stored."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from querycrux.base.errors import ModelError
from querycrux.cli.options import training_extra
from querycrux.model import MANIFEST, locate


def upgrade(path: Annotated[Path, Argument(help="A project, or a model's folder.")] = Path()) -> None:
    """Migrate what an earlier release stored, without retraining. It is safe to stop and to run again."""
    with training_extra():
        from querycrux.project.releases import Releases
        from querycrux.project.upgrade import upgrade_model, upgrade_project

        if (locate(path) / MANIFEST).is_file():
            changed = upgrade_model(locate(path))
        elif (path / "params.yaml").is_file():
            with Releases(path).locked("retrain", wait=0):
                changed = upgrade_project(path)
        else:
            raise ModelError(f"{path} is neither a project nor a model: name a folder with params.yaml or {MANIFEST}")
    print(f"{path} is {'now' if changed else 'already'} up to date.")


COMMANDS = [upgrade]
