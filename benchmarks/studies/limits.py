"""The costliest requests that the server's limits allow: what each takes, and what it does to short ones meanwhile.

Also a worker's memory through model swaps. Linux only, since the peaks are read from /proc.
"""

import json
import re
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.corpora import Corpora
from benchmarks.engines import free_port
from benchmarks.projects import print_table, trained
from querycrux.model import MANIFEST
from querycrux.training.packaging import seal

FIELDS = {"text": [f"field{number}" for number in range(12)], "price": "price", "described": "described"}
SHORT = b'{"query": "black socks"}'
SWAPS = 10
FIGURES = ["KB", "status", "CPU s", "CPU s per 100 KB", "more MB", "short requests", "their p99 ms"]


def _filled(unit: str, characters: int = 1000, kilobytes: int = 990) -> list[str]:
    """As many of the longest queries made of this unit as one request may hold."""
    query = (unit * characters)[:characters]
    return [query] * min(1000, 1000 * kilobytes // (len(query.encode()) + 4))


def requests() -> dict[str, tuple[str, Any]]:
    mixed = "黑色丝袜红裙子华为手机壳"
    return {
        "explain, ﷺ × 999": ("/parse", {"query": "ﷺ" * 999, "explain": True}),
        "explain, 鞋 × 1,000": ("/parse", {"query": "鞋" * 1000, "explain": True, "fields": FIELDS}),
        "128 queries of 鞋 × 1,000": ("/parse", {"queries": ["鞋" * 1000] * 128}),
        "1 MB of products": ("/parse", {"queries": _filled(mixed)}),
        "one-character tokens": ("/parse", {"queries": _filled("a1", kilobytes=200)}),
        "prices and measures": ("/parse", {"queries": _filled("$1 5kg ", kilobytes=200)}),
        "misspelt words": ("/parse", {"queries": _filled("sokcs blakc shurt ", kilobytes=200)}),
        "㍿ × 250, which is 1,000 once normalised": ("/parse", {"queries": _filled("㍿", 250, 100)}),
        "many short queries of products": ("/parse", {"queries": _filled("鞋", 60)}),
        "long queries with 12 fields": ("/parse", {"queries": _filled("red tv a ", kilobytes=200), "fields": FIELDS}),
        "1,000 short ones with 12 fields": ("/parse", {"queries": _filled("red tv a ", 100), "fields": FIELDS}),
        "1,000 products": ("/describe", {"products": [{"title": title} for title in _filled("red tv 5kg ", 190)]}),
        "1 MB of empty lists": ("/parse", {"queries": [[]] * 240_000}),
    }


@contextmanager
def _worker(model: Path) -> Iterator[tuple[psutil.Process, int]]:
    port = free_port()
    with TemporaryDirectory() as logs:
        options = ["--model", str(model), "--port", str(port), "--log-to", logs]
        with psutil.Popen([sys.executable, "-m", "querycrux", "serve", *options], stderr=DEVNULL) as server:
            try:
                while server.poll() is None and not _version(port):
                    time.sleep(0.5)
                yield server, port
            finally:
                server.terminate()


def _post(port: int, path: str, body: bytes) -> int:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, body)
    with connection.getresponse() as reply:
        while reply.read(1 << 20):
            pass
    connection.close()
    return reply.status


def _version(port: int) -> str | None:
    with suppress(OSError):
        (connection := HTTPConnection("127.0.0.1", port)).request("GET", "/health")
        return json.load(connection.getresponse())["version"]
    return None


def _megabytes(server: psutil.Process, kind: str) -> float:
    return int(re.findall(rf"{kind}:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) * 1024 / 1e6


def _measure(server: psutil.Process, port: int, path: str, body: bytes) -> list[object]:
    """The CPU time includes masking the query log, but not the short requests, which come fifty a second."""
    spent = sum(server.cpu_times()[:2])
    for _ in range(100):
        _post(port, "/parse", SHORT)
    each = (sum(server.cpu_times()[:2]) - spent) / 100
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # the peak starts again from the present size
    size, spent, waits = _megabytes(server, "VmRSS"), sum(server.cpu_times()[:2]), list[float]()
    with ThreadPoolExecutor() as pool:
        costly = pool.submit(_post, port, path, body)
        while not (waits and costly.done()):
            started = time.perf_counter()
            _post(port, "/parse", SHORT)
            waits.append(time.perf_counter() - started)
            time.sleep(0.02)
    time.sleep(1.5)
    spent, p99 = sum(server.cpu_times()[:2]) - spent - each * len(waits), sorted(waits)[int(0.99 * len(waits))]
    rate = spent / max(1, len(body) / 100_000)  # a smaller request has the allowance of 100 KB
    more = round(_megabytes(server, "VmHWM") - size)
    return [round(len(body) / 1000), costly.result(), spent, rate, more, len(waits), round(1000 * p99)]


def worst_requests(model: Path) -> Iterator[list[object]]:
    with _worker(model) as (server, port):
        for name, (path, body) in requests().items():
            yield [name, *_measure(server, port, path, json.dumps(body, ensure_ascii=False).encode())]


def through_swaps(model: Path) -> list[int]:
    """A worker's megabytes at its start, after the first swap, after the last, and at its peak."""
    with TemporaryDirectory() as folder:
        (current := Path(folder, "current")).symlink_to(model.resolve())
        with _worker(current) as (server, port):
            sizes = [_megabytes(server, "VmRSS")]
            for number in range(SWAPS):
                copy = shutil.copytree(model, Path(folder, str(number)))
                seal(copy, json.loads((copy / MANIFEST).read_bytes()) | {"copy": number})
                before = _version(port)
                (link := Path(folder, "next")).symlink_to(copy)
                link.replace(current)
                while _version(port) == before:
                    _post(port, "/parse", json.dumps({"queries": ["black socks 黑色丝袜"] * 20}).encode())
                    time.sleep(0.1)
                time.sleep(1)
                sizes.append(_megabytes(server, "VmRSS"))
            return [round(size) for size in (*sizes[:2], sizes[-1], _megabytes(server, "VmHWM"))]


def run(corpora: Corpora) -> None:
    models = {name: trained(name) / "models/current" for name in ("shop_zh", "shop_en", "hotel_zh")}
    for name, model in models.items():
        print_table([f"request to {name}", *FIGURES], worst_requests(model))
    header = ["model", "MB at the start", "after a swap", f"after {SWAPS}", "at the peak"]
    print_table(header, ([name, *through_swaps(model)] for name, model in models.items()))
