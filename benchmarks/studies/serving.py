"""The server under load from this same machine, while its model is swapped ten times."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil
import uvloop

from benchmarks.corpora import Corpora
from benchmarks.opensearch import free_port
from benchmarks.projects import print_table, trained

CONNECTIONS, WORKERS, SWAPS, SWAP_SECONDS = 8, 2, 10, 2


async def _load(port: int, queries: list[str], seconds: float) -> tuple[list[float], int, set[bytes]]:
    """Latencies, errors and the versions seen. Raw streams, since an HTTP client would cost more than the server."""
    bodies, latencies, statuses, versions = (json.dumps({"query": query}).encode() for query in queries), [], [], set()
    deadline = time.monotonic() + seconds

    async def connection() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.monotonic() < deadline and (body := next(bodies, None)):
            started = time.perf_counter()
            writer.write(b"POST /parse HTTP/1.1\r\nhost: localhost\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            latencies.append(time.perf_counter() - started)
            statuses.append(head[9:12])
            versions.update(re.findall(rb"querycrux-model: (\S+)", head))
        writer.close()

    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return latencies, len(statuses) - statuses.count(b"200"), versions


async def _swap(current: Path, copies: list[Path]) -> None:
    for copy in copies:
        (link := current.with_name("next")).symlink_to(copy)
        link.replace(current)
        await asyncio.sleep(SWAP_SECONDS)


async def _measure(title: str, port: int, queries: list[str], seconds: float, *meanwhile: Any) -> list[object]:
    started = time.monotonic()
    (latencies, errors, versions), *_ = await asyncio.gather(_load(port, queries, seconds), *meanwhile)
    milliseconds = (f"{1000 * value:.1f}" for value in (median(latencies), quantiles(latencies, n=100)[-1]))
    return [title, round(len(latencies) / (time.monotonic() - started)), *milliseconds, errors, len(versions)]


def run(corpora: Corpora) -> None:
    model, port, queries = (
        trained("shop_zh") / "models/current",
        free_port(),
        list(dict.fromkeys(corpora.taobao.values())),
    )
    with TemporaryDirectory() as folder:
        copies = [shutil.copytree(model, Path(folder, f"copy-{number}")) for number in range(SWAPS)]
        for copy in copies:
            manifest = json.loads((copy / "model.json").read_bytes())
            (copy / "model.json").write_text(json.dumps(manifest | {"version": copy.name}))
        (current := Path(folder, "current")).symlink_to(model.resolve())
        options = ["--model", str(current), "--port", str(port), "--workers", str(WORKERS)]
        with subprocess.Popen(
            [sys.executable, "-m", "querycrux", "serve", *options], stderr=subprocess.DEVNULL
        ) as server:
            try:
                while server.poll() is None:
                    time.sleep(3)
                    with suppress(httpx.TransportError):
                        httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False)
                        break
                time.sleep(3)  # for the other workers
                steady = uvloop.run(_measure("steady", port, queries[:45_000], 8))
                workers = psutil.Process(server.pid).children()
                steady.append(max(worker.memory_info().rss for worker in workers) // 10**6)
                swapping = uvloop.run(
                    _measure("ten swaps", port, queries[::-1], SWAPS * SWAP_SECONDS, _swap(current, copies))
                )
                swapping.append(max(worker.memory_info().rss for worker in workers) // 10**6)
            finally:
                server.terminate()
    print_table(
        ["load", "requests/s", "median ms", "p99 ms", "errors", "versions seen", "worker MB"], [steady, swapping]
    )
