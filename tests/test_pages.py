"""Both pages in a real browser, for a tiny English shop through its publishes, and for a tiny slot domain."""

import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.tiny_shop import GOODS, GREETINGS, QUICK, make_shop, write_catalog
from querycrux.evaluation.report import render_report
from querycrux.project.create import create, override_params
from tests.projects import run, write
from tests.serving import HOSTILE, browsing, is_safe_and_fits, new_page, serving

pytestmark = pytest.mark.xdist_group("pages")
# Two searches hold each of these at most. They stand where a product would, so the model takes them for one.
RARE = ["quillfeather", "ysoldine", "brambleton", "欧阳芷晴"]
LOG = [
    *(f"{phrase} {name},5," for name in GOODS for phrase in ("show me", "buy", "my")),
    *("show me kazoo,4,", "i need kazoo today from ysoldine,1,", "find quillfeather please,1,"),
    *("quillfeather socks,1,", "socks to 14 brambleton lane,2,fine socks", "show me 欧阳芷晴,2,Goods > mug"),
]
# The model rightly finds no product in the first rows, and is labelled wrong in the other two.
HARD_ROWS = [*GREETINGS[:2], "any socks in stock now", f"{GREETINGS[2]} [{HOSTILE}](product)"]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A copy of the project after each event."""
    folder = tmp_path_factory.mktemp("pages")
    shop, copies = make_shop(folder), {}

    def after(event, command, expect=0):
        run(command, shop, expect=expect)
        copies[event] = shutil.copytree(shop, folder / event, True, shutil.ignore_patterns(".*"))

    write(shop / "data/logs/searches.csv", "query,count,click", *LOG)
    write(shop / "data/test/hard.txt", *HARD_ROWS)
    after("first", "train")
    write_catalog(shop / "data/catalog/products.csv", shift=1)
    after("refusal", "train", expect=3)
    write_catalog(shop / "data/catalog/products.csv")
    write(shop / "data/logs/more.txt", "socks for my desk")
    write(shop / "data/test/starter.txt", "my [mug](product) please")
    after("second", "train")
    after("rollback", "rollback")
    return copies


@pytest.fixture(scope="module")
def slots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slot pages")
    cities, days = ["Paris", "London", "Madrid", "Boston", "Rome", "Oslo"], ["tomorrow", "today", "friday", "monday"]
    rows = [f"what is the weather in [{city}](city) [{day}](day)" for city in cities for day in days]
    tests = write(folder / "starter.txt", "weather in [Oslo](city) [today](day)", "weather in Rome [friday](day)")
    create(folder / "slots", "blank_en", {"labelled": [write(folder / "rows.txt", *rows)], "test": [tests]}, {})
    override_params(folder / "slots", QUICK | {"train_crf": {"context": {"epochs": 5, "units": 16}}})
    run("train", folder / "slots")
    return folder / "slots"


@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


def report_of(project, page):
    """Opens it with the network off, and gives the decision that it tells of."""
    page.context.set_offline(True)
    page.goto((project / "out/report.html").as_uri())
    assert is_safe_and_fits(page)
    decision = json.loads((project / "models/decision.json").read_bytes())
    expect(page.locator("#decision")).to_contain_text(decision["date"][:10])
    expect(page.locator("#decision")).to_contain_text(re.compile(f"{decision['served']} is (now|still) served"))
    return decision


def test_a_first_publish_counts_all_rows_and_lists_each_error(history, page):
    report_of(history["first"], page)
    expect(page.locator("h1")).to_have_text("✓ Published")
    expect(page.locator("#reason")).to_contain_text("no earlier model")
    rows, wrong = len(GOODS) + len(HARD_ROWS), page.locator("#errors tr:has(small)").count()
    assert wrong >= 2 and float(page.inner_text(".tile strong")[:-1]) == pytest.approx(
        100 - 100 * wrong / rows, abs=0.1
    )
    expect(page.locator("#errors h3")).to_contain_text(["data/test/hard.txt", "data/test/mine.txt"])
    mistaken = page.locator("#errors tr", has_text="any socks in stock now")
    expect(mistaken.locator("td").first).to_contain_text("no product")
    expect(mistaken.locator("mark.differs")).to_have_text("socks")
    expect(page.locator("#errors")).to_contain_text(HOSTILE)
    expect(page.locator("#accuracy")).to_contain_text("baseline: last term")
    assert not page.locator("#starter, #gate").count()


def test_a_refusal_looks_unlike_a_publish_and_marks_its_causes(history, page):
    report_of(history["second"], page)
    published = page.evaluate("getComputedStyle(decision).borderTopColor")
    decision = report_of(history["refusal"], page)
    expect(page.locator("h1")).to_have_text("✕ Refused")
    assert page.evaluate("getComputedStyle(decision).borderTopColor") != published
    causes = [figure["objection"] for figure in decision["figures"] if figure["refuses"]]
    expect(page.locator("tr.cause")).to_contain_text(causes)
    assert causes and page.locator("tr.cause").count() == len(causes) and page.locator(".tile.cause").count()
    expect(page.locator("#changes")).to_contain_text("show me")
    expect(page.locator("#next")).to_contain_text("train --force")


def test_a_second_publish_stands_beside_the_first_and_tells_of_the_starters_rows(history, page):
    decision = report_of(history["second"], page)
    expect(page.locator("#reason")).to_contain_text(decision["against"])
    expect(page.locator(".tile").first).to_contain_text("The model before")
    expect(page.locator("#starter")).to_contain_text("Some test rows are the starter's")
    assert not page.locator(".cause").count()


def test_after_a_rollback_nothing_says_published_whatever_is_left_of_the_run(history, page, tmp_path):
    decision = report_of(history["rollback"], page)
    expect(page.locator("h1")).to_contain_text("Rolled back")
    assert "Published" not in page.content() and page.locator("#accuracy").count()
    for out in (tmp_path, history["refusal"] / "out"):
        page.set_content(render_report(out, decision))
        expect(page.locator(".tile").first).to_contain_text("The withdrawn one")
        assert not page.locator("#accuracy").count()


def test_rare_log_text_can_be_read_in_no_report_suggestion_list_or_model(history):
    def readable(file):
        """In lower case, and unpacked."""
        if not zipfile.is_zipfile(file):
            return file.read_bytes().lower()
        with zipfile.ZipFile(file) as archive:
            return b"".join(map(archive.read, archive.namelist())).lower()

    forms = [word.encode(code) for word in RARE for code in ("utf-8", "utf-16-le", "utf-32-le", "unicode_escape")]
    places = ("models/**/*", "out/package/*", "out/report.html", "out/report/*", "out/suggest/*", "out/evaluate/*")
    files = [file for copy in history.values() for place in places for file in copy.glob(place) if file.is_file()]
    assert [file for file in files if any(form.lower() in readable(file) for form in forms)] == []
    assert "show me kazoo" in (history["first"] / "out/suggest/lexicon.csv").read_text(encoding="utf-8")


def test_an_english_playground_offers_english_and_shows_corrections_and_categories(history, page):
    with serving(history["first"] / "models/current") as (client, _):
        page.goto(f"{client.base_url}?q=show+me+cheapest+ketle")
        expect(page.locator("#facts")).to_contain_text(
            re.compile("corrected to.*kettle.*cheapest first.*Goods > kettle")
        )
        assert page.inner_text("#examples").isascii() and page.is_hidden("#hits") and is_safe_and_fits(page)


def test_a_slot_models_pages_speak_of_no_product(slots, page):
    with serving(slots / "models/current") as (client, _):
        page.goto(str(client.base_url))
        page.locator("#examples button", has_text="weather").click()
        expect(page.locator("#facts")).to_contain_text(re.compile("city.*paris", re.I))
        expect(page.locator(".rival.chosen")).to_contain_text(["Paris", "tomorrow"])
        assert is_safe_and_fits(page) and "product" not in page.inner_text("body")
        assert client.post("/describe", json={"products": [{"title": "a"}]}).status_code == 422
    report_of(slots, page)
    expect(page.locator("#starter")).to_contain_text("These test rows are the starter's")
    expect(page.locator("#errors mark.differs")).to_have_text("Rome")
    assert "product" not in page.inner_text("body")
