"""Starting the workers."""

import os
from tempfile import TemporaryDirectory

import uvicorn

from querycrux.search.fields import check_fields
from querycrux.server.memory import give_back, start_small
from querycrux.server.settings import Settings
from querycrux.server.watching import warmed

GRACE_SECONDS = 5  # what requests in progress are given after SIGTERM


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    # Bad settings are refused here, and not in each worker. The workers also find the loops compiled.
    check_fields(settings.fields)
    settings.client()
    start_small()
    warmed(settings.model)
    give_back()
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
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
