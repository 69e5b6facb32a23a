"""The process that deploys the flow and starts its runs: python -m querycrux.flows.runner PROJECT CRON SECONDS"""

import asyncio
import sys
from pathlib import Path

from prefect.runner import Runner
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from querycrux.flows.retrain import end_runs, retrain_on_new_logs
from querycrux.training.data.store import digest


def serve(project: Path, cron: str | None, every: int | None) -> None:
    # One run at a time is the runner's own limit. A limit kept in Prefect's database would outlive a killed run.
    runner = Runner(name=f"retrain-{digest(str(project))[:8]}", limit=1, pause_on_shutdown=True)
    deployment = runner.add_flow(
        retrain_on_new_logs,
        name=runner.name,
        cron=cron,
        interval=every,
        paused=False,
        concurrency_limit=None,
        parameters={"project": str(project)},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    for state_type in ("PENDING", "RUNNING", "CANCELLING"):
        end_runs(deployment, state_type, Crashed(message="The schedule was stopped during this run."))
    asyncio.run(runner.start())


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2] or None, int(sys.argv[3]) or None)
