"""A real OpenSearch from conda-forge, on loopback, for as long as a benchmark needs it."""

import asyncio
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import rattler

from benchmarks.corpora import HERE

PREFIX = HERE / "corpora/opensearch"


async def _install() -> None:
    records = await rattler.solve(["conda-forge"], ["opensearch"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, PREFIX, show_progress=False)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def opensearch() -> Iterator[httpx.Client]:
    if not (PREFIX / "bin/opensearch").exists():
        asyncio.run(_install())
    port = free_port()
    with TemporaryDirectory() as folder:
        settings = {"network.host": "127.0.0.1", "http.port": port, "discovery.type": "single-node"}
        settings |= {"path.data": f"{folder}/data", "path.logs": f"{folder}/logs"}
        command = [str(PREFIX / "bin/opensearch"), *(f"-E{name}={value}" for name, value in settings.items())]
        environment = os.environ | {
            "OPENSEARCH_JAVA_HOME": str(PREFIX / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": "-Xms1g -Xmx1g",
        }
        user = "nobody" if os.geteuid() == 0 else None  # OpenSearch refuses to run as root
        if user:
            subprocess.run(["chown", "-R", user, PREFIX, folder], check=True)
        with (
            Path(folder, "said").open("w") as said,
            subprocess.Popen(command, env=environment, user=user, cwd=folder, stdout=said, stderr=said) as server,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
        ):
            try:
                while server.poll() is None:
                    with suppress(httpx.TransportError):
                        if client.get("/_cluster/health", params={"wait_for_status": "yellow"}).is_success:
                            break
                    time.sleep(1)
                else:
                    raise SystemExit(f"OpenSearch did not start:\n{Path(folder, 'said').read_text()[-2000:]}")
                yield client
            finally:
                server.terminate()
