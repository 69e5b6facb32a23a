"""Ingest and matching of made-up nightly logs: two real searches joined, some of them with a click."""

import csv
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table
from querycrux.base.workers import SCHEDULER
from querycrux.project.create import create
from querycrux.project.layout import dvc_command
from querycrux.training.data.store import digest

NIGHT_ROWS, CLICKED = 100_000, 0.3


def _write_nights(folder: Path, nights: range, searches: list[str]) -> None:
    """Most rows repeat a popular search, and the rest are a long tail."""
    for night in nights:
        chance, day = np.random.default_rng(night), date(2026, 1, 1) + timedelta(night)
        heads = (len(searches) * chance.random(NIGHT_ROWS) ** 3).astype(int).tolist()
        tails, lots = chance.choice(searches, NIGHT_ROWS).tolist(), chance.random((NIGHT_ROWS, 2)).tolist()
        with (folder / f"{day}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["query", "time", "click"])
            for head, tail, (rarity, click) in zip(heads, tails, lots, strict=True):
                query = f"{searches[head]} {tail}" if rarity < 0.3 else searches[head]
                writer.writerow([query, f"{day} {int(24 * rarity):02}:00:00", searches[head] * (click < CLICKED)])


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _repro(project: Path, meanwhile: Callable[[float], None] = lambda seconds: None) -> list[float]:
    """Seconds, seconds of CPU, and the most GB that all of its processes held together."""
    command, environment = dvc_command("repro", "--quiet", "match")
    started, spent, peak = time.monotonic(), _children_cpu(), 0
    with psutil.Popen(command, cwd=project, env=environment, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(process.memory_info().rss for process in (job, *job.children(recursive=True))))
            meanwhile(time.monotonic() - started)
            time.sleep(0.1)
    if job.returncode:
        raise SystemExit("a stage failed")
    return [round(time.monotonic() - started, 1), round(_children_cpu() - spent, 1), round(peak / 1e9, 2)]


def _written(project: Path) -> str:
    return digest(*sorted(file for file in (project / "out").rglob("*") if file.is_file()))


def _forget(project: Path) -> None:
    for name in (".cache", "out", ".dvc/cache"):
        shutil.rmtree(project / name, ignore_errors=True)
    (project / "dvc.lock").unlink()


def _on_dask(project: Path, kill_after: float) -> list[float]:
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        doomed = [cluster.workers[0].pid]

        def kill(seconds: float) -> None:
            if doomed and seconds > kill_after:
                psutil.Process(doomed.pop()).kill()

        os.environ[SCHEDULER] = cluster.scheduler_address
        try:
            return _repro(project, kill)
        finally:
            del os.environ[SCHEDULER]


def run(corpora: Corpora) -> None:
    searches, rows = list(dict.fromkeys(corpora.taobao.values())), []
    with TemporaryDirectory() as folder:
        create(project := Path(folder, "shop"), "shop_zh", {}, {})
        shutil.rmtree(project / "data/sample_logs")
        _repro(project)  # compiles the loops

        def note(title: str, figures: list[float], expected: str = "") -> None:
            distinct = pc.count_distinct(pq.read_table(project / "out/ingest/logs", columns=["key"])["key"]).as_py()
            same = ("yes" if _written(project) == expected else "NO") if expected else ""
            rows.append([title, f"{distinct:,}", *map(str, figures), same])

        _write_nights(project / "data/logs", range(10), searches)
        note("1 million rows", _repro(project))
        expected = _written(project)
        for title, kill_after in (("on two Dask workers", np.inf), ("with one killed", 6)):
            _forget(project)
            note(title, _on_dask(project, kill_after), expected)
        _forget(project)
        _write_nights(project / "data/logs", range(10, 100), searches)
        note("10 million rows", _repro(project))
        _write_nights(project / "data/logs", range(100, 101), searches)
        note("1% more", _repro(project))
        expected = _written(project)
        _forget(project)
        note("all again, from an empty cache", _repro(project), expected)
    print_table(["logs", "distinct queries", "seconds", "CPU seconds, but Dask's", "peak GB", "same bytes"], rows)
