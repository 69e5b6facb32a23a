"""The retrain as a Prefect flow.

The Prefect server may be somebody else's, so it is told only figures, file names and words of our own. Errors and
prints can quote a row, and go to this machine's terminal alone.
"""

import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect import flow, get_client, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.filters import FlowRunFilter
from prefect.runtime import deployment
from prefect.states import Cancelled, Completed, Failed, State

from querycrux.base.errors import BusyError, QuerycruxError
from querycrux.project.inbox import newly_set_aside
from querycrux.project.outcome import Outcome
from querycrux.project.retrain import retrain


class RetrainError(Exception):
    """Stands in for an error, without its words."""


class PassingError(RetrainError):
    """A held lock or a disk's trouble may be gone in a minute. A failed stage would only fail again."""


def _may_pass(task: object, run: object, state: State) -> bool:
    return isinstance(state.data, PassingError)


@task(retries=2, retry_delay_seconds=60, retry_condition_fn=_may_pass, cache_policy=NO_CACHE, persist_result=False)
def train_and_publish(project: Path) -> Outcome:
    try:
        return retrain(project, unattended=True)
    except Exception as error:
        print(f"error: {error}" if isinstance(error, QuerycruxError) else traceback.format_exc(), file=sys.stderr)
        kind = PassingError if isinstance(error, BusyError | OSError) else RetrainError
        stand_in = kind(f"The retrain failed with {type(error).__name__}. `querycrux schedule` printed the details.")
    raise stand_in  # out here, so that the error is not chained to it


@flow(name="querycrux-retrain", log_prints=False, persist_result=False)
def retrain_on_new_logs(project: str) -> Any:
    try:
        outcome = train_and_publish(Path(project))
    except RetrainError as error:
        state = Failed(message=str(error))
    else:
        _attach(outcome)
        state = Completed(name=outcome.decision.title(), message=str(outcome))
    if names := newly_set_aside(Path(project)):
        problem = f"Logs that cannot be read were moved to set-aside/, each with its reason: {', '.join(names)}."
        state = Failed(name="SetAside", message=f"{problem} {state.message}")
    print(state.message, flush=True)
    if deployment.id:
        end_runs(deployment.id, "SCHEDULED", Cancelled(message="It fell due during another run."))
    return state


def _attach(outcome: Outcome) -> None:
    if outcome.is_news:
        tested = {file: found for file, found in outcome.metrics.items() if isinstance(found, dict)}
        create_table_artifact([figure._asdict() for figure in outcome.verdict.figures], key="gate")
        create_table_artifact([{"test file": file, **found} for file, found in tested.items()], key="metrics")
        create_markdown_artifact(str(outcome), key="decision")


def end_runs(deployment_id: object, state_type: str, end: State) -> None:
    """Ends the deployment's runs that are in that state, and were due by now."""
    due = FlowRunFilter(
        deployment_id={"any_": [deployment_id]},
        state={"type": {"any_": [state_type]}},
        expected_start_time={"before_": datetime.now(UTC)},
    )
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=due):
            client.set_flow_run_state(run.id, end, force=True)
