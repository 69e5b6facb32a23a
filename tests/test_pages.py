"""The report and the playground, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from querycrux.base.examples import Example, Mark
from querycrux.evaluation.diagnosis import diagnose
from querycrux.evaluation.report import render_report
from querycrux.training.data.store import write_json

pytestmark = [
    pytest.mark.xdist_group("chinese"),
    pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the path"),
]
HOSTILE = "🎁<script>document.title='run'</script><img src=x>黑色丝袜"


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        yield page


def is_safe_and_fits(page):
    return page.evaluate(
        "document.title != 'run' && !document.images.length && document.body.scrollWidth <= innerWidth"
    )


def test_the_playground_shows_spans_candidates_and_markup_as_text(served, page):
    address, asked = str(served[0].base_url), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    page.fill("#query", HOSTILE)
    expect(page.locator("#spans")).to_have_text(HOSTILE)
    expect(page.locator("#spans mark.central")).to_have_text("丝袜")
    expect(page.locator("#candidates tr").first).to_contain_text("丝袜")
    assert is_safe_and_fits(page) and all(url.startswith(address) for url in asked)


def test_the_report_works_offline_and_shows_markup_as_text(chinese, chinese_project, page, tmp_path):
    out = shutil.copytree(chinese_project / "out", tmp_path / "out")
    write_json(out / "evaluate/diagnosis.json", diagnose(chinese, [Example(HOSTILE, (Mark(0, 9, "product"),))], []))
    page.context.set_offline(True)
    page.set_content(render_report(out))
    expect(page.locator("#errors mark").first).to_have_text("🎁<script>")
    expect(page.locator("body")).to_contain_text("last term")
    assert is_safe_and_fits(page)
