"""The commands that train, publish and roll back."""

import json
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from querycrux.base.errors import GateError, ParamsError, QuerycruxError
from querycrux.cli.options import Project, Scheduler, training_extra


def train(
    project: Project = Path(),
    force: Annotated[bool, Option("--force", help="Publish even if the gate objects.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Run the pipeline, then the gate, then publish. Exits 1 if a stage fails, 3 if the gate refuses, 4 if busy."""
    with training_extra():
        from querycrux.project.outcome import REFUSED, REPORT, WITHDRAWN
        from querycrux.project.retrain import retrain
        from querycrux.project.summary import summary
        from querycrux.project.tether import stop_on_sigterm
    stop_on_sigterm()
    outcome = retrain(_existing(project), force)
    if outcome.decision != WITHDRAWN:
        print(*summary(project, outcome.metrics), f"Report: {project / REPORT}", sep="\n")
    if outcome.decision in (REFUSED, WITHDRAWN):
        raise GateError(str(outcome))
    print(outcome)


def schedule(
    project: Project = Path(),
    cron: Annotated[str | None, Option(help="When to look for new logs, in UTC: '0 3 * * *'.")] = None,
    every: Annotated[int | None, Option(min=1, metavar="SECONDS", help="Look this often. The default is 300.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Retrain whenever new logs arrive."""
    if cron and every:
        raise BadParameter("give either --cron or --every")
    with training_extra():
        from querycrux.flows import schedule as flow
    flow.schedule(_existing(project), cron, None if cron else every or 300)


def models(project: Project = Path()) -> None:
    """List the published versions, with their data versions and metrics."""
    with training_extra():
        from querycrux.project.releases import Releases
    for folder, record, is_current, is_withdrawn in (releases := Releases(project).all()):
        state = "current" if is_current else "rolled back" if is_withdrawn else "earlier"
        print(f"{record['version']}  {state}  published {record['published']}  data {record['data'][:12]}")
        print(f"  metrics: {json.dumps(record['metrics'], ensure_ascii=False)}\n  params: {folder / 'release.json'}")
    if not releases:
        print(f"{project} has no published model: run `querycrux train`")


def rollback(
    project: Project = Path(),
    lift: Annotated[bool, Option("--lift", help="End a rollback's hold, so that retrains publish again.")] = False,
) -> None:
    """Serve the version before the current one again, and publish nothing until the cause has changed."""
    with training_extra():
        from querycrux.project.releases import Releases
        from querycrux.project.retrain import roll_back
    if not lift:
        print(roll_back(_existing(project)))
    elif lifted := Releases(_existing(project)).lift():
        print(f"Lifted the rollback of {', '.join(lifted)}. The next retrain publishes if the gate agrees.")
    else:
        print("No rollback is in force.")


def purge(project: Project = Path()) -> None:
    """After deleting a log, delete every copy of it: out/, .cache/ and the pipeline's data in DVC's cache."""
    with training_extra():
        from querycrux.project import pruning
        from querycrux.project.releases import Releases
    with Releases(_existing(project)).locked("retrain", wait=0):
        is_whole = pruning.purge(project)
    print("Purged. Run `querycrux train` to rebuild from the files that remain.")
    print("Copies in set-aside/ and on DVC remotes are untouched. `dvc gc --workspace --cloud` empties a remote.")
    if not is_whole:
        raise QuerycruxError("DVC's cache may be shared, so it was left alone: run `dvc gc --workspace --projects ...`")


def _existing(project: Path) -> Path:
    if not (project / "params.yaml").is_file():
        raise ParamsError(f"{project / 'params.yaml'} is missing: work in a project, or make one with `querycrux init`")
    return project


COMMANDS = [train, schedule, models, rollback, purge]
