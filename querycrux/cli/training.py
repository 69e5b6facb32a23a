"""The commands that train, publish and roll back."""

import json
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from querycrux.base.errors import GateError
from querycrux.cli.options import Project, Scheduler, training_extra


def train(
    project: Project = Path(),
    force: Annotated[bool, Option("--force", help="Publish even if the gate objects.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Run the pipeline, then the gate, then publish. Exits 1 if a stage fails, 3 if the gate refuses, 4 if busy."""
    with training_extra():
        from querycrux.project.retrain import REFUSED, REPORT, WITHDRAWN, retrain
    outcome = retrain(project, force)
    for name, figures in outcome.metrics.items():
        print(f"{name}: {json.dumps(figures, ensure_ascii=False)}")
    print(f"Report: {project / REPORT}")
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
    flow.schedule(project, cron, None if cron else every or 300)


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


def rollback(project: Project = Path()) -> None:
    """Serve the version before the current one again."""
    with training_extra():
        from querycrux.project.releases import Releases
    print(f"Rolled back to {Releases(project).roll_back().record['version']}.")


COMMANDS = [train, schedule, models, rollback]
