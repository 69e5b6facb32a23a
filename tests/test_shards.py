"""Logs read by shard: the same bytes however, wherever and in whatever steps the work is done."""

import os
import random
import signal
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from distributed import LocalCluster

from querycrux.base.errors import QuerycruxError
from querycrux.base.workers import SCHEDULER, Workers
from querycrux.catalog.terms import Lexicon, Term
from querycrux.training.data import drawing, traffic
from querycrux.training.data.clicks import read_clicks
from querycrux.training.data.drawing import sample_logs
from querycrux.training.data.matching import tag_logs
from querycrux.training.params import Match
from tests.projects import write

NAMES = ["丝袜", "连衣裙", "表带", "手表"]
LEXICON, SAMPLE = Lexicon.of(Term(name, "product", name) for name in NAMES), Match(sample=200, half_life_days=90)


@pytest.fixture(autouse=True)
def small_shards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(traffic, "_CHUNK_ROWS", 50)


def night(day):
    chance = random.Random(day)
    rows = (
        f"{''.join(chance.sample(NAMES, 2))} {chance.randrange(40)},{chance.choice(NAMES[::2])}" for _ in range(200)
    )
    return write(Path(f"2027-01-{day:02}.csv"), "query,click", *rows, "丝袜,")


def ingested(files, name):
    traffic.write_traffic(files, {}, ["丝袜"], Path(name))
    return sorted(Path(name).iterdir())


def matched(files, name):
    shards = ingested(files, name)
    with Workers() as workers:
        return (
            [shard.read_bytes() for shard in shards],
            sample_logs(shards, SAMPLE),
            read_clicks(shards, LEXICON, workers),
        )


def from_nothing(files, name, monkeypatch):
    with monkeypatch.context() as patch:
        Path(name).mkdir()
        files = [file.resolve() for file in files]
        patch.chdir(name)
        return matched(files, "out")


def test_a_new_log_costs_only_itself_and_a_deleted_one_is_forgotten(monkeypatch):
    first, second, third = map(night, (1, 2, 3))
    matched([first, second], "before")
    read, read_log = [], traffic.read_log
    monkeypatch.setattr(traffic, "read_log", lambda file, *rest: read.append(file) or read_log(file, *rest))
    after = matched([second, third], "after")
    assert read == [third] and sorted(len(list(shelf.iterdir())) for shelf in Path(".cache").iterdir()) == [1, 2, 2]
    assert after == from_nothing([second, third], "fresh", monkeypatch)
    assert "丝袜" not in after[1]["text"].to_pylist()


def test_a_sample_that_resumes_from_earlier_logs_is_the_one_drawn_afresh(monkeypatch):
    files = [night(day) for day in range(1, 5)]
    matched(files[:2], "before")
    for count, size in ((3, 50), (4, 10_000)):  # a larger sample needs texts that the last one did not keep
        shards, params = ingested(files[:count], f"{count}"), Match(sample=size, half_life_days=2)
        resumed = sample_logs(shards, params)
        with monkeypatch.context() as patch:
            patch.setattr(drawing, "TOTALS", Path(f"empty-{count}"))
            assert resumed == sample_logs(shards, params) and len(resumed) >= 50


def die_once(marker, number):
    if number == 5 and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def test_a_dask_cluster_gives_what_local_processes_give_and_survives_a_killed_worker(monkeypatch, tmp_path):
    files = list(map(night, range(1, 7)))
    local = from_nothing(files, "local", monkeypatch)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        monkeypatch.setenv(SCHEDULER, cluster.scheduler_address)
        assert from_nothing(files, "dask", monkeypatch) == local and cluster.scheduler.n_tasks > 20
        with Workers() as workers:
            assert list(workers.map(partial(die_once, tmp_path / "died"), range(12))) == list(range(12))
    assert (tmp_path / "died").exists()


def test_an_address_that_is_no_clusters_gives_the_remedy(monkeypatch):
    monkeypatch.setenv(SCHEDULER, "carrier-pigeon://127.0.0.1:1")
    with pytest.raises(QuerycruxError, match="go without --scheduler"), Workers() as workers:
        list(workers.map(abs, [1]))


def test_simulated_clicks_tell_which_of_two_products_is_wanted():
    rows = ["表带 手表,真皮表带 棕色,5", "表带 手表,配件 > 手表 > 表带,4", "表带 手表,石英手表,1"]
    rows += ["丝袜连衣裙,丝袜,5", "丝袜连衣裙,连衣裙,5"]
    *_, (click_map, _) = matched([write(Path("clicks.csv"), "query,click,count", *rows)], "out")
    tagged = tag_logs(LEXICON, click_map, ["手表用的表带", "连衣裙丝袜"])["marks"].to_pylist()
    assert [[mark["role"] for mark in marks] for marks in tagged] == [["other", "wanted"], ["other", "other"]]


def test_the_log_sample_favours_frequent_and_recent_queries_and_adds_up_every_file():
    kinds = {"often": (400, "2027-01-01"), "seldom": (1, "2027-01-01"), "stale": (400, "2024-01-01")}
    rows = [f"{kind} {number},{times},{day}" for kind, (times, day) in kinds.items() for number in range(300)]
    sample = sample_logs(ingested([write(Path(f"{n}.csv"), "query,count,date", *rows) for n in "ab"], "out"), SAMPLE)
    drawn = Counter(text.split()[0] for text in sample["text"].to_pylist())
    assert drawn["often"] > 160 and drawn["seldom"] > drawn["stale"]
    assert set(sample["count"].to_pylist()) <= {2, 800}
