"""`querycrux schedule`: a deployment of the retrain flow, with a Prefect server to fire it."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from querycrux.base.errors import QuerycruxError
from querycrux.training.data.store import digest
from querycrux.training.params import load_params

STARTUP_SECONDS = 180


def schedule(project: Path, cron: str | None, every: int | None) -> None:
    load_params(project / "params.yaml")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a service manager's stop is a clean one
    os.environ.setdefault("PREFECT_RUNNER_POLL_FREQUENCY", str(min(10, every or 10)))
    with suppress(KeyboardInterrupt), _server(project.resolve()):
        # Prefect reads its settings as it is imported.
        from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
        from prefect.types.entrypoint import EntrypointType

        from querycrux.flows.retrain import retrain_on_new_logs

        try:
            retrain_on_new_logs.serve(
                name=f"retrain-{digest(str(project.resolve()))[:8]}",
                cron=cron,
                interval=every,
                parameters={"project": str(project.resolve())},
                # Runs that fall due during a long retrain are dropped, where a queue would pile up.
                global_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
                entrypoint_type=EntrypointType.MODULE_PATH,
                print_starting_message=False,
            )
        except ValueError as error:
            raise QuerycruxError(f"the schedule is not valid: {error}") from error


@contextmanager
def _server(project: Path) -> Iterator[None]:
    """Without a real server Prefect never fires a schedule, so one is started unless PREFECT_API_URL names one."""
    if os.environ.get("PREFECT_API_URL"):
        yield
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    (home := project / ".prefect").mkdir(exist_ok=True)
    os.environ.update(PREFECT_HOME=str(home), PREFECT_API_URL=f"{address}/api")
    os.environ.setdefault("PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS", "10")
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with (home / "server.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            _wait_for(address, server, home / "server.log")
            print(f"Prefect's pages are at {address}. Stop with Ctrl-C.", flush=True)
            yield
        finally:
            server.terminate()


def _wait_for(address: str, server: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/api/health", timeout=2):
            return
        time.sleep(0.5)
    raise QuerycruxError(f"Prefect's server did not start: see {log}")
