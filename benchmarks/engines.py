"""A real OpenSearch and a real Solr from conda-forge, on loopback, for as long as a test or a benchmark needs them.

`python -m benchmarks.engines` only installs them. They are kept in the user's cache, or where QUERYCRUX_ENGINES says.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from filelock import FileLock
from platformdirs import user_cache_path

from querycrux.search.describe import NUMBER_PARTS, WORD_PARTS

PACKAGES = ["opensearch 3.*", "apache-solr 10.*"]
_IS_ROOT = os.geteuid() == 0  # neither engine runs as root, and no other user can read root's cache
_CACHE = Path("/var/cache/querycrux") if _IS_ROOT else user_cache_path("querycrux")
_JAVA = "-Xms256m -Xmx1g -XX:-UsePerfData"
_STARTING_SECONDS = 600


def installed() -> Path:
    prefix = Path(os.environ.get("QUERYCRUX_ENGINES") or _CACHE / "engines")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        # Each package's record is written once its files are in place.
        if not all(any(prefix.glob(f"conda-meta/{package.split()[0]}-*.json")) for package in PACKAGES):
            asyncio.run(_install(prefix))
    return prefix


async def _install(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _running(
    command: Sequence[object], settings: Mapping[str, object], folder: Path, url: str
) -> Iterator[httpx.Client]:
    """A client of the server, once `url` answers."""
    user = "nobody" if _IS_ROOT else None
    for path in (folder, *folder.rglob("*")) if _IS_ROOT else ():
        shutil.chown(path, "nobody")
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    with (
        (folder / "said").open("w") as said,
        subprocess.Popen(
            list(map(str, command)), env=environment, user=user, cwd=folder, stdout=said, stderr=said
        ) as server,
        httpx.Client(base_url=httpx.URL(url).join("/"), trust_env=False, timeout=300) as client,
    ):
        try:
            deadline = time.monotonic() + _STARTING_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(url).is_success:
                        break
                time.sleep(0.3)
            else:
                raise RuntimeError(f"{command[0]} did not start:\n{(folder / 'said').read_text()[-2000:]}")
            yield client
        finally:
            server.terminate()


@contextmanager
def opensearch() -> Iterator[httpx.Client]:
    prefix, port = installed(), free_port()
    with TemporaryDirectory() as name:
        folder, home = Path(name), Path(name, "home")
        # It writes under its home, so it gets a copy of its own.
        shutil.copytree(prefix / "libexec/opensearch", home)
        for part in ("logs", "plugins"):
            (home / part).mkdir(exist_ok=True)
        options = {"network.host": "127.0.0.1", "http.port": port, "transport.port": free_port()}
        options |= {"discovery.type": "single-node", "cluster.routing.allocation.disk.threshold_enabled": "false"}
        command = [home / "bin/opensearch", *(f"-E{option}={value}" for option, value in options.items())]
        settings = {"OPENSEARCH_JAVA_HOME": prefix / "lib/jvm", "OPENSEARCH_JAVA_OPTS": _JAVA}
        with _running(
            command, settings, folder, f"http://127.0.0.1:{port}/_cluster/health?wait_for_status=yellow"
        ) as client:
            yield client


@contextmanager
def solr() -> Iterator[httpx.Client]:
    prefix, port = installed(), free_port()
    source = prefix / "libexec/apache-solr"
    with TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(source / "server/solr/configsets/_default", folder / "home/configsets/_default")
        settings = {"SOLR_JAVA_HOME": prefix / "lib/jvm", "SOLR_JAVA_MEM": _JAVA, "SOLR_HOST_BIND": "127.0.0.1"}
        settings |= {"SOLR_HOME": folder / "home", "SOLR_LOGS_DIR": folder / "logs", "SOLR_PID_DIR": folder}
        settings |= {"SOLR_HOST_ADVERTISE": "127.0.0.1", "SOLR_ULIMIT_CHECKS": "false", "STOP_PORT": free_port()}
        command = [source / "bin/solr", "start", "--foreground", "--user-managed", "--port", port]
        with _running(command, settings, folder, f"http://127.0.0.1:{port}/solr/admin/cores") as client:
            yield client


def solr_core(client: httpx.Client, name: str, types: Mapping[str, str], rows: Sequence[Mapping[str, Any]]) -> str:
    """Indexes the rows in a new core, and gives its address. A row's `querycrux` is its description."""
    home = Path(client.get("/solr/admin/info/system").json()["solr_home"])
    shutil.copytree(home / "configsets/_default", home / name)
    for path in (home / name, *(home / name).rglob("*")) if _IS_ROOT else ():
        shutil.chown(path, "nobody")
    client.get("/solr/admin/cores", params={"action": "CREATE", "name": name}).raise_for_status()
    described = dict.fromkeys(WORD_PARTS, "strings") | dict.fromkeys(NUMBER_PARTS, "pfloats")
    fields = {**types, **{f"querycrux.{part}": kind for part, kind in described.items()}}
    added = [{"name": field, "type": kind} for field, kind in fields.items()]
    client.post(f"/solr/{name}/schema", json={"add-field": added}).raise_for_status()
    client.post(f"/solr/{name}/update/json/docs?commit=true", json=rows).raise_for_status()
    return str(client.base_url.join(f"/solr/{name}"))


if __name__ == "__main__":
    installed()
