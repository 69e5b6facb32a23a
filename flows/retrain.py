"""The retrain as a Prefect flow."""

from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, State

from querycrux.base.errors import BusyError
from querycrux.project.retrain import Outcome, retrain


def _may_pass(task: object, run: object, state: State) -> bool:
    """A held lock or a disk's trouble may be gone in a minute. A failed stage would only fail again."""
    return isinstance(state.data, BusyError | OSError)


@task(retries=2, retry_delay_seconds=60, retry_condition_fn=_may_pass, cache_policy=NO_CACHE)
def train_and_publish(project: Path) -> Outcome:
    return retrain(project, unattended=True)


@flow(name="querycrux-retrain", log_prints=True)
def retrain_on_new_logs(project: str) -> Any:
    outcome = train_and_publish(Path(project))
    print(outcome)
    if outcome.is_news:
        # Figures only: queries stay in the project, since the Prefect server may be somebody else's.
        figures = outcome.verdict.figures if outcome.verdict else {}
        tested = {file: found for file, found in outcome.metrics.items() if isinstance(found, dict)}
        create_table_artifact([{"figure": name, **values} for name, values in figures.items()], key="gate")
        create_table_artifact([{"test file": file, **found} for file, found in tested.items()], key="metrics")
        create_markdown_artifact(str(outcome), key="decision")
    return Completed(name=outcome.decision.title(), message=str(outcome))
