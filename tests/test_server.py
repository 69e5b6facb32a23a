"""`querycrux serve`, over HTTP."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import querycrux
from querycrux.text.codes import Codes
from querycrux.training.packaging import seal
from tests.projects import run, wait_until, write
from tests.serving import serving

pytestmark = pytest.mark.xdist_group("chinese")
FIELDS = {"text": "title", "price": "price"}


@pytest.fixture(scope="module")
def client(chinese):
    with serving(chinese.folder) as (client, _):
        yield client


def copy_of(model, folder, **changes):
    """Another version of the model."""
    seal(shutil.copytree(model.folder, folder), model.manifest | changes)
    return folder


def publish(folder):
    (folder.parent / "next").symlink_to(folder)
    (folder.parent / "next").replace(folder.parent / "current")
    return folder.parent / "current"


def health(client):
    return client.get("/health").json()


def test_an_answer_is_the_librarys_however_many_slices_it_takes(client, chinese):
    queries = [f"黑色丝袜 {number}双 " * 20 for number in range(150)] + ["鞋" * 1000] * 20
    assert client.post("/parse", json={"query": queries[0]}).json() == chinese.parse(queries[0]).to_dict()
    results = client.post("/parse", json={"queries": ["袜" * 1001, *queries]}).json()["results"]
    assert "1,000" in results[0]["error"] and results[1:] == [
        result.to_dict() for result in chinese.parse_many(queries)
    ]
    assert client.post("/parse", json={"queries": []}).json() == {"results": []}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 422, "not JSON"),
        ("[" * 100_000, 422, "not JSON"),
        ("[]", 422, "must be an object"),
        ("{}", 422, "send either"),
        ('{"query": 7}', 422, "query"),
        ('{"query": "\\ud800"}', 422, "not JSON"),
        ('{"query": "a", "feilds": {}}', 422, "feilds"),
        ('{"query": "a", "fields": {"title": "text"}}', 422, '"text"'),
        ('{"queries": ["a"], "fields": {"text": 7}}', 422, '"text"'),
        ('{"query": "a", "engine": "solr"}', 422, "fields"),
        ('{"query": "a", "fields": {"text": "title"}, "engine": "sphinx"}', 422, "solr"),
        (json.dumps({"query": "ﷺ" * 999, "explain": True}), 422, "1,000"),
        (json.dumps({"queries": ["ﷺ" * 50] * 100}), 413, "normalising"),
        (json.dumps({"queries": ["a"] * 1001}), 422, "1000"),
        (json.dumps(dict.fromkeys(range(50_000), 0)), 422, "keys among"),
        (" " * 1_000_001, 413, "1,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_its_cause(client, body, status, cause):
    reply = client.post("/parse", content=body)
    assert reply.status_code == status and cause in reply.json()["detail"]


def test_an_explanation_grows_no_faster_than_its_query(client):
    half, whole = (len(client.post("/parse", json={"query": "鞋" * n, "explain": True}).content) for n in (500, 1000))
    assert whole < 2.2 * half and whole < 2_000_000


def test_short_requests_are_answered_while_a_long_one_is_worked_on(client):
    def parsed():
        return float(client.get("/metrics").text.partition("\nquerycrux_queries_total ")[2].split()[0])

    before, seen = parsed(), set()
    with ThreadPoolExecutor() as pool:
        long = pool.submit(client.post, "/parse", json={"queries": ["鞋" * 1000] * 128})
        while not long.done():
            seen.add(parsed() - before)
    assert len(long.result().json()["results"]) == 128 and len(seen) > 5


@pytest.mark.parametrize("options", [{}, {"engine": "solr"}, {"engine": "plan"}, {"filter_above": None}])
def test_with_fields_a_result_has_the_engines_request(client, chinese, options):
    query = "最便宜的黑色丝袜 50元以内"
    result = chinese.parse(query)
    expected = result.to_dict() | {"request": querycrux.search_request(result, FIELDS, **options)}
    expected = json.loads(json.dumps(expected))
    assert client.post("/parse", json={"query": query, "fields": FIELDS, **options}).json() == expected
    results = client.post("/parse", json={"queries": ["袜" * 1001, query], "fields": FIELDS, **options}).json()
    assert "request" not in results["results"][0] and results["results"][1] == expected


def test_products_are_described_as_the_library_describes_them(client, chinese):
    products = [{"title": f"华为mate{number}手机壳 硅胶", "price": 19} for number in range(60)] + [{}]
    descriptions = client.post("/describe", json={"products": products}).json()["descriptions"]
    assert descriptions == chinese.describe(products) and descriptions[0]
    assert client.post("/describe", json={"products": ["手机壳"]}).status_code == 422
    assert {"/parse", "/describe"} < set(client.get("/openapi.json").json()["paths"])


def test_workers_count_together_log_masked_queries_and_end_despite_a_stalled_request(chinese, tmp_path):
    Codes.of(["6901234567892"]).save(folder := copy_of(chinese, tmp_path / "model"))
    seal(folder, chinese.manifest)
    queries = ["黑色丝袜 13912345678", "卡号6222　　　　0212　　　　3456　　　　7890", "6901234567892"]
    with serving(folder, "--workers", 2, "--log-to", logs := tmp_path / "logs") as (client, server):
        logs.rmdir()
        logs.touch()  # so nothing can be written there
        client.post("/parse", json={"queries": queries})
        wait_until(lambda: "query log" in (health(client)["problem"] or ""))
        logs.unlink()
        client.post("/parse", json={"query": "typed in the playground", "explain": True})
        assert 'querycrux_requests_total{status="200"} 2' in client.get("/metrics").text
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as stalled:
            stalled.sendall(b"POST /parse HTTP/1.1\r\nhost: x\r\nexpect: 100-continue\r\ncontent-length: 99\r\n\r\n{")
            assert b"100 Continue" in stalled.recv(100)
            server.terminate()
            server.wait(60)
    logged = [json.loads(line)["query"] for file in logs.glob("*.jsonl") for line in file.read_bytes().splitlines()]
    assert [query[:4] for query in logged] == ["黑色丝袜", "卡号" + logged[1][2:4], "6901"] and logged[2] == queries[2]
    assert "12345678" not in logged[0] and not any(group in logged[1] for group in ("0212", "3456", "7890"))


def test_a_folder_without_a_model_is_refused_at_the_start(tmp_path):
    assert "holds no model" in run("serve", "--model", tmp_path, "--port", 0, expect=1).stderr


def test_a_replaced_model_is_freed(chinese, tmp_path):
    def megabytes_after(number):
        folder = copy_of(chinese, tmp_path / str(number), note=number)
        before = health(client)["version"]
        publish(folder)
        wait_until(lambda: health(client)["version"] != before)
        return psutil.Process(server.pid).memory_info().rss / 1e6

    with serving(publish(copy_of(chinese, tmp_path / "first"))) as (client, server):
        sizes = list(map(megabytes_after, range(8)))
    assert min(sizes[-2:]) < max(sizes[:2]) + 25


def test_the_server_follows_its_folder_through_every_mishap(chinese, tmp_path):
    def version(folder):
        return json.loads((folder / "model.json").read_bytes())["version"]

    def answer():
        return client.post("/parse", json={"query": "苹果平板"}).raise_for_status()

    def shows(cause):
        wait_until(lambda: cause in (health(client)["problem"] or ""))

    first, second, third, fourth = (copy_of(chinese, tmp_path / str(at), note=at) for at in range(4))
    write(first / "overrides.txt", "[苹果](brand/refuzed)[平板](product)")
    with serving(publish(first)) as (client, _):
        shows("overrides.txt")
        write(second / "overrides.txt", "[苹果](brand/refuzed)[平板](product)")
        publish(second)
        wait_until(lambda: answer().headers["querycrux-model"] == version(second))
        write(second / "overrides.txt", "[苹果](color)[平板](product)")
        wait_until(lambda: health(client) == {"status": "ok", "version": version(second), "problem": None})
        assert answer().json()["spans"][0]["label"] == "color"

        whole = (third / "lexicon.json").read_bytes()
        (third / "lexicon.json").write_bytes(whole.replace("袜".encode(), "鞋".encode()))  # another model's, as long
        publish(third)
        shows("lexicon.json")
        assert answer().headers["querycrux-model"] == version(second)
        (third / "lexicon.json").write_bytes(whole)
        wait_until(lambda: health(client) == {"status": "ok", "version": version(third), "problem": None})

        (linked := tmp_path / "still copying").mkdir()
        publish(linked)
        shows("holds no model")
        shutil.copytree(fourth, linked, dirs_exist_ok=True)
        wait_until(lambda: health(client) == {"status": "ok", "version": version(fourth), "problem": None})
