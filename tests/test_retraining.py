"""A tiny shop with a tiny teacher, through schedules, kills, full disks and experiments. The tests run in order."""

import json
import multiprocessing
import os
import re
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count, product

import httpx
import pytest
from ruamel.yaml import YAML

import querycrux
from querycrux.project.create import override_params
from querycrux.project.inbox import screened
from querycrux.project.layout import dvc, git
from querycrux.project.releases import Releases
from querycrux.readers.files import Tally, files_under
from querycrux.readers.labelled import read_labelled
from tests.projects import COMMAND, run, tiny_encoder, wait_until, write

pytestmark = pytest.mark.xdist_group("retraining")
GOODS = ["socks", "strap", "watch", "lamp", "kettle", "boots", "scarf", "mug", "tent", "drill", "desk", "rug"]
PHRASES = ["find {} please", "i need {} today", "show me {}", "any {} in stock", "cheap {} near me"]
GREETINGS = ["".join(letters) for letters in product("bdgk", "aeiou", "lmn")]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retraining")
    rows = [phrase.format(f"[{name}](product)") for name in GOODS for phrase in [*PHRASES, "{}"]]
    rows += [f"[{a}](product) for my [{b}](product/other)" for a, b in product(GOODS[:8], GOODS[8:])]
    labelled, log = write(folder / "rows.txt", *rows, *GREETINGS), write(folder / "first.txt", "rug for my mug")
    run("init", folder / "shop", "--language", "en", "--labelled", labelled, "--logs", log)
    words = [*GOODS, *GREETINGS, *" ".join(PHRASES).split(), "for", "my"]
    teacher = {"model": str(tiny_encoder(folder / "tiny", words)), "frozen_layers": 0, "learning_rate": 0.003}
    quick = {
        "teach": teacher | {"epochs": 40},
        "pairs": {"times": 20},
        "train_intent": {"epochs": 20, "log_epochs": 60, "units": 16},
        "baseline": {"enabled": False},
        "gate": {"tolerance": 1},
        "schedule": {"settle_seconds": 0},
    }
    override_params(folder / "shop", quick)
    run("train", folder / "shop")
    return folder / "shop"


def current(shop):
    return querycrux.load(shop / "models/current")


def logs(shop):
    return {file: file.read_bytes() for file in files_under(shop / "data/logs")}


def test_a_fresh_log_waits_and_a_broken_one_is_set_aside_with_its_reason(tmp_path):
    folder = tmp_path / "data/logs"
    for old in (write(folder / "good.txt", "socks"), write(folder / "broken.jsonl", "{")):
        os.utime(old, (0, 0))
    write(folder / "fresh.jsonl", '{"query": "so')
    with screened(tmp_path, {}, settle_seconds=60):
        assert [file.name for file in files_under(folder)] == ["good.txt"]
    assert [file.name for file in files_under(folder)] == ["fresh.jsonl", "good.txt"]
    kept, reason = files_under(tmp_path / "set-aside")
    assert kept.read_text() == "{\n" and "row 1: not JSON" in reason.read_text()


def test_a_schedule_learns_a_new_product_from_a_new_log_in_one_training(shop, tmp_path):
    assert current(shop).parse("zorb").central is None
    write(shop / "data/logs/night.txt", *(phrase.format("zorb") for phrase in PHRASES))
    write(shop / "data/logs/broken.jsonl", "{")
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    command, said = [*COMMAND, "schedule", shop, "--every", "3"], tmp_path / "said"

    def listed(kind):
        return httpx.post(f"{address}/api/{kind}/filter", json={}, trust_env=False).json()

    def outcomes():
        return [found["state_name"] for found in listed("flow_runs") if found["state_type"] != "SCHEDULED"]

    with said.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=environment) as job:
        try:
            wait_until(lambda: "Prefect's pages" in said.read_text(), seconds=300)
            address = re.search(r"http://127\.0\.0\.1:\d+", said.read_text())[0]
            wait_until(lambda: "Unchanged" in outcomes() and len(outcomes()) >= 5, seconds=300)
            assert outcomes().count("Published") == 1
            assert {artifact["key"] for artifact in listed("artifacts")} == {"gate", "metrics", "decision"}
        finally:
            job.terminate()
    assert current(shop).parse("zorb").filters == {"product": "zorb"}
    assert len(Releases(shop).all()) == 2
    with pytest.raises(httpx.ConnectError):
        httpx.get(address, trust_env=False)


def test_a_kill_in_each_stage_loses_nothing_and_the_next_run_recovers(shop):
    write(shop / "data/logs/later.txt", "find quix please")
    write(shop / "data/test/mine.txt", "a [lamp](product) please")
    version, kept, killed = current(shop).version, logs(shop), []
    while True:
        with subprocess.Popen(
            [*COMMAND, "train", shop], stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as train:
            started = (found[1] for line in train.stdout if (found := re.match(r"> .*stages\.(\w+)", line)))
            if not (stage := next((stage for stage in started if stage not in killed), None)):
                break
            wait_until(lambda stage=stage: any((shop / "out").glob(stage)), pause=0.005)
            os.killpg(train.pid, signal.SIGKILL)
        killed.append(stage)
        assert current(shop).version == version and current(shop).parse("show me boots").central.text == "boots"
    assert killed == list(YAML().load(shop / "dvc.yaml")["stages"])
    assert train.returncode == 0 and current(shop).version != version and logs(shop) == kept


def publish_until_step(project, candidate, last_step):
    steps = count()

    def before_each_step(event, arguments):
        if event.startswith(("open", "os.", "shutil.")) and next(steps) == last_step:
            os._exit(9)

    sys.addaudithook(before_each_step)
    Releases(project).publish(candidate, {})


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_each_step_of_publishing_leaves_one_whole_model_or_the_other(shop, tmp_path):
    old, new = Releases(shop).all()[:2]
    for step in count():
        (project := tmp_path / str(step)).mkdir()
        Releases(project).publish(old.folder, {})
        job = multiprocessing.get_context("fork").Process(target=publish_until_step, args=(project, new.folder, step))
        job.start()
        job.join()
        assert current(project).version in (old.record["version"], new.record["version"])
        Releases(project).publish(new.folder, {})
        assert current(project).version == new.record["version"]
        if job.exitcode != 9:
            break
    assert job.exitcode == 0 and step > 10


def test_a_full_disk_loses_nothing_and_the_next_run_recovers(shop):
    write(shop / "data/logs/last.txt", "show me blick")
    version, kept = current(shop).version, logs(shop)
    full = subprocess.run(
        [*COMMAND, "train", shop],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        check=False,
    )
    assert full.returncode == 1 and current(shop).version == version
    for record in (shop / "dvc.lock", shop / ".dvc/tmp/rwlock"):  # what a disk that fills under DVC leaves
        with suppress(FileNotFoundError):
            record.write_bytes(record.read_bytes()[:-1][:33])
    run("train", shop)
    assert current(shop).version != version and logs(shop) == kept


def test_review_gives_unlabelled_queries_that_read_back_as_labelled_rows(shop, tmp_path):
    rows = read_labelled(write(tmp_path / "sample.txt", run("review", shop, "--random").stdout), Tally())
    assert {row.text for row in rows} == {line for log in logs(shop).values() for line in log.decode().splitlines()}
    assert [[mark[:4] for mark in row.marks] for row in rows] == [
        [(span.start, span.end, span.label, span.role) for span in current(shop).parse(row.text).spans] for row in rows
    ]


def test_an_experiment_is_shown_compared_and_plotted_and_keeps_logs_out_of_git(shop, capfd):
    git(shop, "add", "--all")
    git(shop, "commit", "--message", "Retrain")
    kept = logs(shop)
    assert dvc(shop, "exp", "run", "--name", "strict", "-S", "package.threshold=0.9") == 0
    assert dvc(shop, "plots", "show") == 0 and (shop / "dvc_plots/index.html").exists()
    capfd.readouterr()
    assert dvc(shop, "metrics", "diff", "--all", "--json") == 0
    assert "mine.span_f1" in json.loads(capfd.readouterr().out)["out/evaluate/metrics.json"]
    assert dvc(shop, "exp", "show", "--csv") == 0 and "strict" in capfd.readouterr().out
    assert logs(shop) == kept and "data/logs" not in git(shop, "log", "--all", "--name-only")
    assert "dvc_plots" not in git(shop, "status", "--short")
