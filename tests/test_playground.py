"""The playground of the Chinese starter, in a real browser. test_pages.py has English, and a slot model."""

import json
import re
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.projects import write
from tests.serving import HOSTILE, browsing, is_safe_and_fits, new_page, serving

pytestmark = pytest.mark.xdist_group("chinese")
REQUEST = "想给红色连衣裙配双黑色丝袜，五十块以内，不要浪莎的"


class Index(BaseHTTPRequestHandler):
    """Answers as Elasticsearch does, with other hits for a request that limits the price."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        titles = ["丝袜", HOSTILE] if '"range"' in body else ["连衣裙", "丝袜"]
        hits = [{"_id": title, "_score": 1, "_source": {"title": title}} for title in titles]
        self.send_response(500 if "outage" in body else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"_shards": {"failed": 0}, "hits": {"hits": hits}}).encode())


@pytest.fixture(scope="module")
def folder(chinese, tmp_path_factory):
    return shutil.copytree(chinese.folder, tmp_path_factory.mktemp("playground") / "model")


@pytest.fixture(scope="module")
def client(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as index:
        Thread(target=index.serve_forever, daemon=True).start()
        address = f"http://shop:secret@127.0.0.1:{index.server_port}/products"
        with serving(folder, "--index", address, "--field", "text=title", "--field", "price=price") as (client, _):
            yield client
        index.shutdown()


@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    with new_page(browser) as page:
        page.goto(str(client.base_url))
        yield page


def ask(page, query):
    page.fill("#query", query)
    expect(page.locator("#spans")).to_have_text(query)
    expect(page.locator("main")).to_be_visible()


def copied(page, name):
    page.click(f"[data-copies={name}]")
    expect(page.locator(f"[data-copies={name}]")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_an_example_is_answered_can_be_copied_and_survives_a_reload(page, client, chinese):
    page.get_by_role("button", name=REQUEST).click()
    expect(page.locator("#spans mark.central")).to_have_text("丝袜")
    page.reload()
    expect(page.locator("#query")).to_have_value(REQUEST)
    expect(page.locator("#facts")).to_contain_text("at most 50")
    expect(page.locator("#spans mark.refused")).to_have_attribute("data-tag", re.compile("brand · refused"))
    assert json.loads(copied(page, "json")) == chinese.parse(REQUEST).to_dict()
    page.select_option("#engine", "solr")
    expect(page.locator("#request")).to_contain_text('"filter"')
    asked = {"query": REQUEST, "fields": {"text": ["title"], "price": "price"}, "engine": "solr"}
    expected = client.post("/parse", json=asked).json()["request"]
    page.wait_for_function("(keys) => keys.every((key) => request.textContent.includes(key))", arg=list(expected))
    assert json.loads(copied(page, "request")) == expected


def test_markup_is_shown_as_text_and_no_other_host_is_asked(page, client):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    ask(page, HOSTILE + "黑色丝袜 50元以内")
    expect(page.locator("#spans mark.central")).to_have_text("丝袜")
    expect(page.locator("#ours")).to_contain_text(HOSTILE)
    assert is_safe_and_fits(page) and all(url.startswith(str(client.base_url)) for url in asked)


def test_plain_results_stand_beside_ours_and_an_engines_failure_spares_the_answer(page):
    ask(page, REQUEST)
    expect(page.locator("#plain li").first).to_have_text("连衣裙")
    expect(page.locator("#ours li").first).to_have_text("丝袜 ↑ from 2")
    ask(page, "outage 丝袜")
    expect(page.locator("#hits-failure")).to_contain_text("500")
    assert "secret" not in page.content() and not page.locator("#hits li").count()


@pytest.mark.parametrize("query", [REQUEST, "罗技g304无线鼠标", "华为mate60手机壳", "给行李箱配个密码锁"])
def test_the_reasons_agree_with_the_answer(page, chinese, query):
    ask(page, query)
    product = chinese.parse(query).central.text
    expect(page.locator("#verdict")).to_contain_text(f"“{product}” is the wanted product")
    expect(page.locator(".rival").first).to_contain_text(f"✓ {product}")
    shares = [int(share.strip("%")) for share in page.locator(".rival .number").all_inner_texts()]
    assert shares[0] == max(shares) and 95 < sum(shares) < 105


def test_the_words_that_the_choice_rests_on_are_named_and_so_is_finding_nothing(page):
    ask(page, "手机 手机壳")
    expect(page.locator("#cues")).to_contain_text("stays the same")
    ask(page, "你好")
    expect(page.locator("#verdict")).to_contain_text("No product is wanted")
    expect(page.locator("#nothing")).to_be_visible()


def test_a_correction_gives_a_line_that_works_as_an_override(page, folder):
    ask(page, "🎁 黑色丝袜 蓝鲸")
    page.click("#mending summary")
    page.get_by_label("The role of 黑色").select_option("refused")
    page.evaluate("selectable.setSelectionRange(7, 10)")  # the emoji is two of JavaScript's characters
    page.click("#mark")
    page.get_by_label("The label of 蓝鲸").select_option("brand")
    line = copied(page, "line")
    assert line == "🎁 [黑色](color/refused)[丝袜](product) [蓝鲸](brand)"
    page.check("#phrase")
    phrase = page.inner_text("#line")
    assert phrase == f"... {line[2:]} ..." and not (folder / "overrides.txt").exists()
    for written, query in ((line, "🎁 黑色丝袜 蓝鲸"), (phrase, "来点黑色丝袜 蓝鲸吧")):
        write(folder / "overrides.txt", written)
        ask(page, "你好")
        ask(page, query)
        expect(page.locator("#spans mark.refused")).to_have_text("黑色")
        expect(page.locator("#verdict")).to_contain_text("overrides.txt")
        assert not page.locator(".rival").count()


def test_a_hung_or_failed_server_shows_and_a_late_failure_replaces_nothing(page):
    held = []
    ask(page, "丝袜")
    page.route("**/parse", lambda route: held.append(route) if "hung" in route.request.post_data else route.fallback())
    page.fill("#query", "hung")
    expect(page.locator("#failure")).to_contain_text("did not answer")
    expect(page.locator("main")).to_be_hidden()
    page.click("#retry")
    expect(page.locator("#status")).to_contain_text("Waiting")
    ask(page, "手机壳")
    held[-1].fulfill(status=500)
    expect(page.locator("#request")).to_contain_text("query")
    assert page.is_hidden("#failure") and page.is_visible("main")
    page.route("**/parse", lambda route: route.abort())
    page.fill("#query", "袜子")
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    expect(page.locator("main")).to_be_hidden()


def test_the_longest_query_makes_a_page_of_ordinary_height(page):
    ask(page, "黑色丝袜红裙子鞋" * 125)
    assert is_safe_and_fits(page) and page.evaluate("document.documentElement.scrollHeight") < 5000
    page.fill("#query", "鞋" * 1001)
    expect(page.locator("#failure")).to_contain_text("1,000")
