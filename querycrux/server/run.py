"""Starting the workers."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from querycrux.model import load


def serve(model: Path, host: str, port: int, workers: int, log: Path | None) -> None:
    load(model).parse("warm up")  # a bad folder is refused here, and the workers find the loops compiled
    with TemporaryDirectory(prefix="querycrux-metrics-") as metrics:
        # prometheus_client reads this as it is imported, so the app is imported only afterwards.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        from querycrux.server.app import SETTINGS

        os.environ[SETTINGS] = json.dumps({"model": str(model), "log": log and str(log)})
        uvicorn.run(
            "querycrux.server.app:create_app", factory=True, host=host, port=port, workers=workers, access_log=False
        )
