"""`querycrux schedule`: the runner of the retrain flow, with a Prefect server to fire it."""

import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from prefect.client.schemas.schedules import CronSchedule
from prefect.settings import get_current_settings

from querycrux.base.errors import QuerycruxError
from querycrux.project.releases import Releases
from querycrux.project.retrain import upgrade_if_idle
from querycrux.project.tether import stop_on_sigterm, tethered
from querycrux.training.params import load_params

STARTUP_SECONDS, STOP_SECONDS = 300, 10
LOGIN = ".prefect/login"


def schedule(project: Path, cron: str | None, every: int | None) -> None:
    """Runs until it is stopped. If the runner or the server dies it fails, for a service manager to restart it."""
    project, releases = project.resolve(), Releases(project)
    upgrade_if_idle(project)
    load_params(project / "params.yaml")
    try:
        if cron:
            CronSchedule(cron=cron)
    except ValueError as error:
        raise QuerycruxError(f"--cron {cron!r} is not valid: give five fields, such as '0 3 * * *'") from error
    stop_on_sigterm()
    environment = {"PREFECT_RUNNER_POLL_FREQUENCY": str(min(10, every or 10)), **os.environ}
    with suppress(KeyboardInterrupt), releases.locked("schedule", wait=0), ExitStack() as running:
        parts = {}
        # Without a real server Prefect never fires a schedule. The setting may come from a profile.
        if address := get_current_settings().api.url:
            print(f"Prefect's pages are those of the server at {address}. Stop with Ctrl-C.", flush=True)
        else:
            parts["server"] = running.enter_context(_server(project, environment))
        arguments = "querycrux.flows.runner", str(project), cron or "", str(every or 0)
        parts["runner"] = running.enter_context(tethered(*arguments, grace=STOP_SECONDS, env=environment))
        while not (ended := [name for name, part in parts.items() if part.poll() is not None]):
            time.sleep(0.5)
        raise QuerycruxError(f"Prefect's {ended[0]} stopped: see above, or {project / '.prefect/server.log'}")


@contextmanager
def _server(project: Path, environment: dict[str, str]) -> Iterator[subprocess.Popen]:
    """A private server, with `environment` changed to use it. Whoever can reach its API can run code as us."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, home = f"http://127.0.0.1:{port}", project / ".prefect"
    home.mkdir(exist_ok=True)
    home.chmod(0o700)
    (project / LOGIN).write_text(login := f"querycrux:{secrets.token_urlsafe(24)}")
    environment |= {
        "PREFECT_HOME": str(home),
        "PREFECT_PROFILE": "ephemeral",  # the one that Prefect comes with, since a user's own lie in another home
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_API_AUTH_STRING": login,
        "PREFECT_SERVER_API_AUTH_STRING": login,
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": address,
    }
    environment.setdefault("PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS", "10")
    environment.setdefault("PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED", "true")  # forgets runs after 90 days
    command = "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)
    with (
        (home / "server.log").open("w") as log,
        tethered(*command, grace=STOP_SECONDS, env=environment, stdout=log, stderr=log) as server,
    ):
        _wait_for(address, server, home / "server.log")
        print(f"Prefect's pages are at {address}, with the login in {project / LOGIN}. Stop with Ctrl-C.", flush=True)
        yield server


def _wait_for(address: str, server: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/api/health", timeout=2):
            return
        time.sleep(0.5)
    raise QuerycruxError(f"Prefect's server did not start: see {log}")
