"""A tiny shop, through the gate, rollbacks, schedules, kills, full disks and experiments. Each test has a copy."""

import json
import os
import re
import resource
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

import querycrux
from benchmarks.tiny_shop import GOODS, GREETINGS, PHRASES, make_shop, write_catalog
from querycrux.project.create import override_params
from querycrux.project.inbox import newly_set_aside, screened
from querycrux.project.layout import dvc, git
from querycrux.project.releases import Releases
from querycrux.project.summary import tests_are_the_starters as are_the_starters
from querycrux.readers.files import Tally, files_under
from querycrux.readers.labelled import read_labelled
from tests.projects import COMMAND, run, tiny_encoder, wait_until, write

pytestmark = pytest.mark.xdist_group("retraining")
PRIVATE = "jane.roe@example.com"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    shop = make_shop(tmp_path_factory.mktemp("retraining"))
    return shop, run("train", shop).stdout


@pytest.fixture
def shop(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "shop", symlinks=True)


def current(shop):
    return querycrux.load(shop / "models/current")


def decision(shop):
    return json.loads((shop / "models/decision.json").read_bytes())


def logs(shop):
    return {file: file.read_bytes() for file in files_under(shop / "data/logs")}


@contextmanager
def started(said, *arguments, **environment):
    """A command in the background. Once the block has ended it, none of its processes may be left."""
    others = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    environment = others | {"PREFECT_HOME": str(said.parent / "home")} | environment
    with said.open("w") as output:
        job = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=output, stderr=output, env=environment)
    family = [job]

    def end(how, whom=job):
        family.extend(job.children(recursive=True))
        whom.send_signal(how)

    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    try:
        yield job, end
        wait_until(lambda: not any(map(is_alive, family)), seconds=60)
    finally:
        if job.poll() is None:
            job.terminate()
        job.wait()


def test_train_says_what_it_read_how_much_is_right_and_whose_the_test_rows_are(trained):
    after_the_stages = trained[1].partition("report took")[2]
    assert "products.csv: read 12 rows" in after_the_stages and "answered rightly" in after_the_stages
    assert "starter" not in after_the_stages
    assert are_the_starters(["data/test/starter.txt", "data/labelled/mine.txt"])
    assert are_the_starters(["data/labelled/starter/a.txt"])
    assert not are_the_starters(["data/labelled/starter/a.txt", "data/labelled/mine.txt"])


def test_a_second_retrain_at_once_says_that_it_is_busy(shop):
    with Releases(shop).locked("retrain"):
        assert "busy" in run("train", shop, expect=4).stderr


def test_shifted_ids_are_refused_and_if_forced_and_rolled_back_stay_away_until_mended(shop):
    first = current(shop).version
    write_catalog(shop / "data/catalog/products.csv", shift=1)
    assert "the id would change" in run("train", shop, expect=3).stderr
    assert (decision(shop)["decision"], decision(shop)["served"], current(shop).version) == ("refused", first, first)
    run("train", shop, "--force")
    assert decision(shop)["forced"] and (second := current(shop).version) != first
    assert "data/catalog/products.csv" in run("rollback", shop).stdout
    assert decision(shop)["decision"] == "rolled_back" and "Published" not in (shop / "out/report.html").read_text()
    write(shop / "data/logs/next.txt", "show me socks")
    assert "its cause remains" in run("train", shop, expect=3).stderr
    assert current(shop).version == first and f"{second}  rolled back" in run("models", shop).stdout
    write_catalog(shop / "data/catalog/products.csv")
    run("train", shop)
    assert current(shop).version != second and current(shop).parse("show me socks").central.id == "c0"


def test_a_damaged_current_model_lets_no_candidate_through_unchecked(shop):
    releases, good = Releases(shop), current(shop)
    (good.folder / "model.json").write_text("{")
    assert "Published" in run("train", shop).stdout and current(shop).version == good.version
    releases.publish(shop / "out/package", {})
    (current(shop).folder / "model.json").write_text("{")
    write(shop / "data/catalog/products.csv", "id,title", "p0,fine socks")  # an export that was cut short
    write(shop / "data/judgements/ours.csv", "query,id,gain", "socks,p0,1")
    assert "the category would change" in run("train", shop, expect=3).stderr
    assert decision(shop)["against"] == good.version
    assert [found["candidate"] for found in decision(shop)["figures"] if "ndcg" in found["name"]] == [1]
    (releases.all()[1].folder / "model.json").write_text("{")
    assert "every published version is damaged" in run("train", shop, expect=3).stderr


def test_a_fresh_log_waits_and_a_broken_one_is_set_aside_with_its_reason(tmp_path):
    folder = tmp_path / "data/logs"
    for old in (write(folder / "good.txt", "socks"), write(folder / "deep.jsonl", "[" * 100_000)):
        os.utime(old, (0, 0))
    write(folder / "fresh.jsonl", '{"query": "so')
    with screened(tmp_path, {}, settle_seconds=60):
        assert [file.name for file in files_under(folder)] == ["good.txt"]
    assert [file.name for file in files_under(folder)] == ["fresh.jsonl", "good.txt"]
    kept, reason = files_under(tmp_path / "set-aside")
    assert kept.read_text().startswith("[[") and reason.read_text().strip()
    assert (newly_set_aside(tmp_path), newly_set_aside(tmp_path)) == (["deep.jsonl"], [])


def test_a_schedule_outlives_a_stop_learns_a_new_product_and_keeps_rows_from_prefect(shop, tmp_path):
    def listed(kind):
        return httpx.post(f"{address}/api/{kind}/filter", json={}, auth=login, trust_env=False, timeout=60).json()

    def states():
        return [found["state_name"] for found in listed("flow_runs")]

    assert current(shop).parse("zorb").central is None
    words = [*GOODS, *GREETINGS, *" ".join(PHRASES).split(), "for", "my"]
    teacher = {"model": str(tiny_encoder(tmp_path / "tiny", words)), "frozen_layers": 0, "learning_rate": 0.003}
    longer = {"pairs": {"times": 20}, "train_intent": {"epochs": 20, "log_epochs": 60}}
    override_params(shop, {"teach": teacher | {"enabled": True, "epochs": 40}, **longer})
    write(shop / "data/logs/night.txt", *(phrase.format("zorb") for phrase in PHRASES * 3))
    write(shop / "data/logs/broken.jsonl", f"{{{PRIVATE}")
    with started(said := tmp_path / "said", "schedule", shop, "--every", 5) as (_, end):
        wait_until(lambda: "stages.match" in said.read_text(), seconds=300)
        end(signal.SIGTERM)
    with started(said, "schedule", shop, "--every", 5) as (_, end):
        wait_until(lambda: "Prefect's pages" in said.read_text(), seconds=300)
        address = re.search(r"http://127\.0\.0\.1:\d+", said.read_text())[0]
        login = tuple((shop / ".prefect/login").read_text().split(":"))
        stranger = httpx.post(f"{address}/api/flows/filter", headers={"origin": "http://shop.test"}, trust_env=False)
        assert stranger.status_code == 401 and "access-control-allow-origin" not in stranger.headers
        wait_until(lambda: {"SetAside", "Cancelled"} <= set(states()), seconds=900, pause=3)
        assert [run["state_type"] for run in listed("flow_runs") if run["state_name"] == "SetAside"] == ["FAILED"]
        assert {artifact["key"] for artifact in listed("artifacts")} == {"gate", "metrics", "decision"}
        override_params(shop, {"seed": PRIVATE})  # an error that quotes what it found
        wait_until(lambda: "Failed" in states(), seconds=300, pause=3)
        end(signal.SIGKILL)
    stored = b"".join(file.read_bytes() for file in (shop / ".prefect").glob("prefect.db*"))
    assert PRIVATE in said.read_text() and b"broken.jsonl" in stored
    assert PRIVATE.encode() not in stored and b"find zorb" not in stored
    assert current(shop).parse("zorb").filters["product"] == "zorb" and len(Releases(shop).all()) == 2


def test_a_schedule_uses_the_server_that_a_prefect_profile_names(shop, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/api"
        write(tmp_path / "home/profiles.toml", 'active = "ours"', "[profiles.ours]", f'PREFECT_API_URL = "{url}"')
        with started(tmp_path / "said", "schedule", shop, no_proxy="*") as (_, end):
            server.settimeout(120)
            with server.accept()[0] as caller:
                assert b" /api/" in caller.recv(1000) and not (shop / ".prefect").exists()
                end(signal.SIGKILL)


def test_a_stop_or_a_kill_leaves_no_process_loses_nothing_and_the_next_run_recovers(shop, tmp_path):
    write(shop / "data/lexicon/later.txt", "quix")
    version, kept, said = current(shop).version, logs(shop), tmp_path / "said"
    blows = {"ingest": (signal.SIGTERM, 0), "embed": (signal.SIGKILL, 0), "train_intent": (signal.SIGKILL, 1)}
    for stage, (how, depth) in (blows | {"calibrate": (signal.SIGKILL, -1)}).items():
        with started(said, "train", shop) as (train, end):
            wait_until(lambda s=stage: f"stages.{s}" in said.read_text() and (shop / "out" / s).exists(), pause=0.01)
            wait_until(lambda: len(train.children(recursive=True)) > 1, pause=0.01)
            end(how, [train, *train.children(recursive=True)][depth])  # train, DVC, or the stage
        assert train.returncode and "report took" not in said.read_text() and current(shop).version == version
    run("train", shop)
    assert current(shop).version != version and logs(shop) == kept


def test_a_full_disk_loses_nothing_and_the_next_run_recovers(shop):
    write(shop / "data/lexicon/last.txt", "blick")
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
