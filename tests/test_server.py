import json
import shutil

import pytest

from tests.projects import wait_until

pytestmark = pytest.mark.xdist_group("chinese")


def test_the_server_answers_refuses_counts_and_logs(served, chinese, tmp_path):
    client, server = served
    query = "黑色丝袜 13912345678"
    assert client.post("/parse", json={"query": query}).json() == chinese.parse(query).to_dict()
    results = client.post("/parse", json={"queries": ["丝袜", "袜" * 1001]}).json()["results"]
    assert ["error" in result for result in results] == [False, True]
    bad = [
        b"{",
        b"{}",
        b'{"query": 7}',
        b'{"query": "\\ud800"}',
        json.dumps({"queries": ["a"] * 1001}),
        " " * 1_000_001,
    ]
    assert [client.post("/parse", content=body).status_code for body in bad] == [422, 422, 422, 422, 422, 413]
    assert 'querycrux_requests_total{status="200"} 2' in client.get("/metrics").text
    assert "queries" in client.get("/openapi.json").text
    server.terminate()
    server.wait()
    logged = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "logs").glob("*.jsonl"))
    assert "黑色丝袜 1" in logged and "12345678" not in logged


def test_the_server_takes_up_a_new_model_and_keeps_it_when_the_next_is_broken(served, chinese, tmp_path):
    client, _ = served

    def publish(name, manifest):
        (shutil.copytree(chinese.folder, tmp_path / name) / "model.json").write_text(manifest)
        (tmp_path / "next").symlink_to(name)
        (tmp_path / "next").replace(tmp_path / "current")

    def serving():
        return client.post("/parse", json={"query": "丝袜"}).raise_for_status().headers["querycrux-model"]

    publish("second", json.dumps(chinese.manifest | {"version": "second"}))
    wait_until(lambda: serving() == "second")
    publish("third", "{")
    wait_until(lambda: client.get("/health").json()["problem"])
    assert serving() == "second"
