"""Starting the workers."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import uvicorn

from querycrux.search.fields import check_fields
from querycrux.server.settings import Settings
from querycrux.server.watching import WARM_UP

GRACE_SECONDS = 5  # what requests in progress are given after SIGTERM


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    # Bad settings are refused here, and not in each worker.
    check_fields(settings.fields)
    settings.client()
    if settings.log:
        settings.log.mkdir(parents=True, exist_ok=True)
    # A process of its own opens the model first, since compiling the loops takes memory that is never given back.
    trial = [sys.executable, "-m", "querycrux", "parse", f"--model={settings.model}", WARM_UP]
    if status := subprocess.run(trial, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(status)
    settings.export()
    with TemporaryDirectory(prefix="querycrux-metrics-") as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics  # prometheus_client reads this as the app imports it
        uvicorn.run(
            "querycrux.server.app:create_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
