"""`querycrux schedule`, with the real Prefect server that it starts."""

import os
import re
import subprocess

import httpx
import pytest

import querycrux
from querycrux.project.create import override_params
from querycrux.project.inbox import screened
from querycrux.project.releases import Releases
from querycrux.readers.files import files_under
from tests.projects import COMMAND, run, wait_until, write


def test_a_fresh_log_waits_and_a_broken_one_is_set_aside_with_its_reason(tmp_path):
    logs = tmp_path / "data/logs"
    for old in (write(logs / "good.txt", "socks"), write(logs / "broken.jsonl", "{")):
        os.utime(old, (0, 0))
    write(logs / "fresh.jsonl", '{"query": "so')
    with screened(tmp_path, {}, settle_seconds=60):
        assert [file.name for file in files_under(logs)] == ["good.txt"]
    assert [file.name for file in files_under(logs)] == ["fresh.jsonl", "good.txt"]
    kept, reason = files_under(tmp_path / "set-aside")
    assert kept.read_text() == "{\n" and "row 1: not JSON" in reason.read_text()


def test_a_schedule_fires_and_publishes_a_model_that_learned_the_new_log(tmp_path):
    cities = write(
        tmp_path / "cities.csv", "term,label", *(f"{city},city" for city in ("oslo", "paris", "lima", "rome"))
    )
    project = tmp_path / "trips"
    run("init", project, "--language", "en", "--lexicon", cities)
    override_params(project, {"schedule": {"settle_seconds": 0}, "train_crf": {"hidden_terms": 0.4}})
    phrases = ["fly to {} today", "a hotel in {} please", "trains to {} now", "fly to {} tonight"]
    write(
        project / "data/logs/night.txt",
        *(p.format(city) for p in phrases for city in ("oslo", "paris", "lima", "rome")),
    )
    write(project / "data/logs/broken.jsonl", "{")
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    with (
        (tmp_path / "said").open("w") as said,
        subprocess.Popen(
            [*COMMAND, "schedule", project, "--every", "5"], stdout=said, stderr=said, env=environment
        ) as job,
    ):
        try:
            wait_until(lambda: (project / "models/current").exists(), seconds=300)
            address = re.search(r"http://127\.0\.0\.1:\d+", (tmp_path / "said").read_text())[0]
            wait_until(
                lambda: "Published" in httpx.post(f"{address}/api/artifacts/filter", json={}, trust_env=False).text
            )
        finally:
            job.terminate()
    assert querycrux.load(project / "models/current").parse("fly to accra today").filters == {"city": ("accra",)}
    assert len(Releases(project).all()) == 1
    with pytest.raises(httpx.ConnectError):
        httpx.get(address, trust_env=False)
