"""The server under load from this same machine, perhaps while its model is swapped."""

import asyncio
import json
import re
import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import uvloop

from benchmarks.engines import free_port

CONNECTIONS, WORKERS, SWAP_SECONDS = 8, 2, 1
FIGURES = ["requests/s", "median ms", "p99 ms", "errors", "versions seen", "a worker's peak MB"]


async def _load(port: int, queries: list[str], seconds: float) -> tuple[list[float], float, int, set[bytes]]:
    """Latencies, rate, errors and versions. Raw streams, since an HTTP client would cost more than the server."""
    bodies, latencies, statuses, versions = (json.dumps({"query": query}).encode() for query in queries), [], [], set()
    began = time.monotonic()

    async def connection() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.monotonic() < began + seconds and (body := next(bodies, None)):
            started = time.perf_counter()
            writer.write(b"POST /parse HTTP/1.1\r\nhost: localhost\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            latencies.append(time.perf_counter() - started)
            statuses.append(head[9:12])
            versions.update(re.findall(rb"querycrux-model: (\S+)", head))
        writer.close()

    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return latencies, len(latencies) / (time.monotonic() - began), len(statuses) - statuses.count(b"200"), versions


async def _swap(current: Path, copies: list[Path]) -> None:
    for copy in copies:
        (link := current.with_name("next")).symlink_to(copy)
        link.replace(current)
        await asyncio.sleep(SWAP_SECONDS)


async def _measure(port: int, queries: list[str], seconds: float, *meanwhile: Any) -> list[object]:
    (latencies, rate, errors, versions), *_ = await asyncio.gather(_load(port, queries, seconds), *meanwhile)
    milliseconds = (f"{1000 * value:.1f}" for value in (median(latencies), quantiles(latencies, n=100)[-1]))
    return [round(rate), *milliseconds, errors, len(versions)]


def _peak_megabytes(process: psutil.Process) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) * 1024 // 10**6


def under_load(model: Path, queries: list[str], swaps: int = 0) -> list[object]:
    """The figures that FIGURES names. No query is sent twice."""
    port = free_port()
    with TemporaryDirectory() as folder:
        copies = [shutil.copytree(model, Path(folder, f"copy-{number}")) for number in range(swaps)]
        for copy in copies:
            manifest = json.loads((copy / "model.json").read_bytes())
            (copy / "model.json").write_text(json.dumps(manifest | {"version": copy.name}))
        (current := Path(folder, "current")).symlink_to(model.resolve())
        options = ["--model", str(current), "--port", str(port), "--workers", str(WORKERS)]
        command, log = [sys.executable, "-m", "querycrux", "serve", *options], Path(folder, "said")
        with log.open("w") as said, psutil.Popen(command, stderr=said) as server:
            try:
                while server.poll() is None and log.read_text().count("startup complete") < WORKERS:
                    time.sleep(0.5)
                figures = uvloop.run(_measure(port, queries, max(8, swaps * SWAP_SECONDS), _swap(current, copies)))
                return [*figures, max(map(_peak_megabytes, server.children()))]
            finally:
                server.terminate()
