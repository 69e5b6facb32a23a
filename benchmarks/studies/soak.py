"""Scheduled retrains of a tiny shop beside a server under load, with seeded kills. SOAK_ROUNDS sets how many."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.corpora import Corpora
from benchmarks.engines import free_port
from benchmarks.projects import print_table
from benchmarks.tiny_shop import GOODS, PHRASES, make_shop, write, write_catalog
from querycrux.project.create import override_params
from querycrux.project.outcome import DECISION
from querycrux.project.retrain import retrain
from querycrux.project.tether import stop_on_sigterm
from querycrux.training.data.store import read_json

ROUNDS, KEPT, PATIENCE_SECONDS = int(os.environ.get("SOAK_ROUNDS", 30)), 3, 1800
BLOWS = ["stop the schedule", "kill the schedule", "kill a stage", "kill a worker", "spoil the catalogue", "none"]


def _wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError, psutil.Error, httpx.TransportError):
            if condition():
                return
        time.sleep(0.2)
    raise SystemExit("the soak is stuck: the schedule or the server did not carry on")


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class _Shoppers(threading.Thread):
    """Twenty searches a second, each on a connection of its own, and each answer checked."""

    def __init__(self, address: str) -> None:
        super().__init__(daemon=True)
        self.client = httpx.Client(base_url=address, headers={"connection": "close"}, trust_env=False, timeout=60)
        self.counts: Counter[str] = Counter()
        self.latencies: list[float] = []
        self.versions: set[str] = set()
        self.asking, self.done = threading.Lock(), threading.Event()

    def run(self) -> None:
        for at, name in cycle(enumerate(GOODS)):
            if self.done.wait(0.05):
                return
            with self.asking:
                self.counts[self._ask(name, f"c{at}")] += 1

    def _ask(self, name: str, category_id: str) -> str:
        started = time.perf_counter()
        try:
            answer = self.client.post("/parse", json={"query": f"show me {name}"}).raise_for_status()
        except httpx.HTTPError:
            return "failed"
        self.latencies.append(time.perf_counter() - started)
        self.versions.add(answer.headers["querycrux-model"])
        filters = answer.json()["filters"]
        return "right" if (filters.get("product"), filters.get("category_id")) == (name, category_id) else "wrong"


class _Soak:
    def __init__(self, shop: Path, port: int) -> None:
        self.shop, self.chance, self.said = shop, random.Random(1), shop.parent / "said"
        self.logs: dict[Path, bytes] = {}
        self.ended: list[psutil.Process] = []  # of stopped schedules, which must not live on
        self.server = self._start("serve", "--port", str(port), "--workers", "2")
        self.schedule = self._start("schedule", "--every", "5")
        self.shoppers = _Shoppers(f"http://127.0.0.1:{port}")

    def _start(self, *arguments: str) -> psutil.Popen:
        environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
        environment["PREFECT_HOME"] = str(self.shop.parent / "prefect")  # no profile names another server
        with self.said.open("a") as said:
            command = [sys.executable, "-m", "querycrux", *arguments]
            return psutil.Popen(command, cwd=self.shop, env=environment, stdout=said, stderr=subprocess.STDOUT)

    def round(self, number: int, blow: str) -> list[object]:
        """A night's log, the blow, then the wait for a retrain that has read that log."""
        began, heard = time.monotonic(), len(self.said.read_bytes())
        write_catalog(self.shop / "data/catalog/products.csv", shift=blow == "spoil the catalogue")
        words = ["".join(self.chance.choices("bdgklmnaeiou", k=7)) for _ in range(10)]
        searches = [self.chance.choice(PHRASES).format(name) for name in (*words, *GOODS) for _ in range(3)]
        log = write(self.shop / f"data/logs/night-{number:02}.txt", [*searches, *words * 3])
        self.logs[log] = log.read_bytes()
        stage = self.chance.choice(["match", "embed", "teach", "train_crf", "pairs", "train_intent", "calibrate"])
        _wait_until(lambda: f"stages.{stage}".encode() in self.said.read_bytes()[heard:])
        self._strike(blow)
        files, decision = self.shop / "out/ingest/files.json", self.shop / DECISION
        _wait_until(lambda: log.name in files.read_text() and decision.stat().st_mtime > files.stat().st_mtime)
        time.sleep(3)  # for the pruning, and for the server to follow
        sizes = (file.lstat().st_size for name in (".dvc", ".cache", "models", "out") for file in self._files(name))
        outcome = read_json(decision)["decision"]
        return [number, blow, stage, outcome, round(time.monotonic() - began), f"{sum(sizes) / 1e6:.1f}"]

    def _files(self, folder: str) -> list[Path]:
        return [
            file for file in (self.shop / folder).rglob("*") if file.is_file() and ".dvc/tmp" not in file.as_posix()
        ]

    def _strike(self, blow: str) -> None:
        def below(parent: psutil.Process, word: str) -> list[psutil.Process]:
            return [child for child in parent.children(recursive=True) if word in " ".join(child.cmdline())]

        if blow.endswith("the schedule"):
            self.stop(self.schedule, signal.SIGTERM if blow.startswith("stop") else signal.SIGKILL)
            self.schedule = self._start("schedule", "--every", "5")
        elif blow == "kill a stage":
            _wait_until(lambda: [stage.kill() for stage in below(self.schedule, "querycrux.stages.")])
        elif blow == "kill a worker":
            with self.shoppers.asking:  # a request that the killed worker held would be lost with it
                _wait_until(lambda: [worker.kill() for worker in below(self.server, "spawn_main")[:1]])
                time.sleep(0.2)

    def stop(self, job: psutil.Popen, how: int = signal.SIGTERM) -> None:
        self.ended += job.children(recursive=True)
        job.send_signal(how)
        job.wait()


def run(corpora: Corpora) -> None:
    stop_on_sigterm()
    with TemporaryDirectory() as folder:
        override_params(shop := make_shop(Path(folder)), {"releases": {"keep": KEPT}})
        retrain(shop)
        soak, rows = _Soak(shop, free_port()), []
        try:
            _wait_until(lambda: soak.shoppers.client.get("/health"))
            soak.shoppers.start()
            blows = [blow for _ in range(0, ROUNDS, len(BLOWS)) for blow in soak.chance.sample(BLOWS, len(BLOWS))]
            for number, blow in enumerate(blows[:ROUNDS], 1):
                rows.append(soak.round(number, blow))
                print(*rows[-1], dict(soak.shoppers.counts), sep=", ", flush=True)
        except KeyboardInterrupt:
            print(f"Stopped after {len(rows)} of {ROUNDS} retrains.")
        finally:
            soak.shoppers.done.set()
            with soak.shoppers.asking:
                soak.stop(soak.schedule)
                soak.stop(soak.server)
        time.sleep(2)
        counts, latencies = soak.shoppers.counts, soak.shoppers.latencies
        figures = {
            "requests": counts.total(),
            "failed": counts["failed"],
            "wrong answers": counts["wrong"],
            "versions served": len(soak.shoppers.versions),
            "median ms": f"{1000 * median(latencies):.1f}",
            "p99 ms": f"{1000 * quantiles(latencies, n=100)[-1]:.1f}",
            "logs lost": sum(not log.exists() or log.read_bytes() != text for log, text in soak.logs.items()),
            "processes left": sum(map(_is_alive, soak.ended)),
        }
    print_table(["retrain", "blow", "during", "decision", "seconds", "MB on disk"], rows)
    print_table(list(figures), [list(figures.values())])
