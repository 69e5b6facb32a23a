"""The same searches on a real OpenSearch, with its own guesses at the fields and with a mapping, and on a real Solr."""

import json

import httpx
import pytest

from benchmarks import engines
from querycrux import description_mapping, search_plan
from querycrux.evaluation.ranking import Shelf
from querycrux.result import Category
from querycrux.search.client import Engine, EngineError
from querycrux.search.describe import describe
from tests.projects import run, write
from tests.searching import PRODUCTS, ROWS, result

pytestmark = pytest.mark.xdist_group("engines")

FIELDS = {"text": "title", "measures": {"inch": "screen"}} | {
    name: name for name in ("brand", "color", "category", "price", "size")
}
DESCRIPTIONS = {"tv65": {"head": ["tv"], "meter": [1.651]}, "tv43": {"head": ["tv"], "meter": [1.0922], "price": 280.0}}
DESCRIBED = [row | {"querycrux": DESCRIPTIONS.get(row["id"], {})} for row in ROWS]
MAPPED = {name: {"type": "keyword"} for name in ("brand", "color", "category")} | {
    "title": {"type": "text", "analyzer": "english"},
    "querycrux": description_mapping(),
}
UP_TO_65 = {"measures": ({"unit": "inch", "max": 65},)}
SOLR_TYPES = dict.fromkeys(("brand", "color", "category"), "string") | {"title": "text_en", "price": "pfloat"}


@pytest.fixture(scope="module")
def urls():
    with engines.opensearch() as opensearch, engines.solr() as solr:
        found = {"solr": engines.solr_core(solr, "shop", SOLR_TYPES | {"size": "pint", "screen": "pint"}, DESCRIBED)}
        for name, properties in (("dynamic", {}), ("mapped", MAPPED)):
            opensearch.put(f"/{name}", json={"mappings": {"properties": properties}}).raise_for_status()
            for row in DESCRIBED:
                opensearch.put(f"/{name}/_doc/{row['id']}", json=row).raise_for_status()
            opensearch.post(f"/{name}/_refresh")
            found[name] = str(opensearch.base_url.join(name))
        yield found


@pytest.fixture(params=["dynamic", "mapped", "solr"])
def url(request, urls):
    return urls[request.param]


@pytest.fixture
def page(url):
    def ids(found, fields=FIELDS, **options):
        return [hit.id for hit in Engine(url, fields).ours(found, **options)]

    return ids


def test_a_phone_comes_before_its_case_where_a_plain_query_has_it_last(url, page):
    assert Engine(url, FIELDS).plain("phone")[0].title == "Phone Case"
    assert set(page(result("phone"))[:2]) == {"phone", "phone2"}
    assert page(result("phone case"))[0] == "case"


def test_the_wanted_product_comes_before_the_one_that_it_goes_with(page):
    other = {"role": "other"}
    spans = [("红色", "color", other), ("连衣裙", "product", other), ("袜", "product")]
    assert page(result("想给红色连衣裙配双黑色袜", *spans))[:2] == ["tights", "dress"]
    assert page(result("mount to go with my tv", ("mount", "product"), ("tv", "product", other)))[0] == "mount"
    assert page(result("kettle to go with my mints", ("kettle", "product"), ("mints", "product", other)))[0] == "kettle"


def test_filler_finds_nothing(page):
    assert page(result("i am looking for a kettle")) == ["kettle"]


def test_a_word_is_found_in_its_other_forms(page):
    assert page(result("kettles")) == ["kettle"] and page(result("cafe")) == page(result("Café")) == ["cafe"]
    assert page(result("phone 64 gb"))[0] == "phone" and page(result("128gb phone"))[0] == "phone2"


def test_the_lexicons_name_for_a_word_finds_it(page):
    assert page(result("teapot", ("teapot", "product", {"value": "kettle"}))) == ["kettle"]
    assert page(result("长筒", ("长筒", "product", {"value": "连裤袜"}))) == ["tights"]


def test_a_colour_is_found_in_a_cell_of_several_and_hides_nothing(page):
    found = result("white socks", ("white", "color", {"spellings": ("Black/White",)}), ("socks", "product"))
    assert page(found)[0] == "nike" and len(page(found)) == 3
    assert page(found, filter_above=0.9) == ["nike"]


def test_a_refused_brand_is_gone_in_any_case_and_among_many_spellings(page):
    assert set(page(result("socks not nike", ("nike", "brand", {"role": "refused"})))) == {"wool", "ankle"}
    spellings = (*(f"White {n}" for n in range(2000)), "Black/White")
    white = ("white", "color", {"role": "refused", "spellings": spellings})
    assert set(page(result("socks not white", white))) == {"wool", "ankle"}


def test_what_is_free_of_something_comes_first(page):
    sugar = ("sugar", "feature", {"role": "refused", "known": False})
    assert page(result("sugar free mints", sugar))[0] == page(result("mints without sugar", sugar))[0] == "diet"


def test_a_word_against_a_field_of_numbers_fails_nothing(page):
    assert len(page(result("large socks", ("large", "size")))) == 3
    assert len(page(result("socks not large", ("large", "size", {"role": "refused"})))) == 3
    assert page(result("socks size 12", ("12", "size")))[0] == "wool"


def test_a_category_finds_what_the_words_miss_and_a_parent_holds_its_children(page):
    assert set(page(result("telly", categories=(Category("Video > Televisions", None, 0.9),)))) == {"tv43", "tv65"}
    assert set(page(result("telly", categories=(Category("Video", None, 0.9),)))) == {"tv43", "tv65", "mount"}


def test_limits_filter(page):
    assert page(result("socks under 10", ("under 10", "price"), filters={"price": {"max": 10}})) == ["nike"]
    assert set(page(result("under 3.5", ("under 3.5", "price"), filters={"price": {"max": 3.5}}))) == {"sweet", "diet"}
    assert page(result("tv", filters={"measures": ({"unit": "meter", "min": 1.3},)})) == ["tv65"]


def test_descriptions_boost_by_measure_and_price(page):
    fields = {"text": "title", "described": "querycrux"}
    assert page(result("tv", filters={"measures": ({"unit": "inch", "min": 55},)}), fields) == ["tv65", "tv43", "mount"]
    assert page(result("tv", filters={"price": {"about": 300}}), fields)[0] == "tv43"


def test_a_sort_orders_the_thing_asked_for_and_not_its_accessories(page):
    assert page(result("cheapest phone", sort="cheapest"))[:3] == ["phone2", "phone", "stand"]
    assert page(result("cheapest socks", sort="cheapest")) == ["nike", "wool", "ankle"]
    assert page(result("most expensive tv", sort="dearest")) == ["tv65", "tv43", "mount"]
    assert page(result("cheapest tv under 65 inch", sort="cheapest", filters=UP_TO_65)) == ["tv43", "tv65"]
    assert page(result("最便宜的连衣裙", sort="cheapest"))[0] == "dress"


@pytest.mark.parametrize(
    "text",
    [
        "".join(map(chr, range(0x4E00, 0x4E00 + 995))) + "连衣裙",
        "连衣裙 " + " ".join(f"{n}/{n + 1}" for n in range(130)),
        " ".join(["phone", *(f"x{n}" for n in range(200))]),
        'phone" OR title:* \\ ${x} {!xmlparser} (a|b)~2 -+',
        "the",
        "looking for",
        "?!",
        "",
    ],
)
def test_no_text_fails_a_request_and_a_short_one_finds_whatever_plain_does(url, page, text):
    fields = FIELDS | {"text": ["title^2", "brand", "color", "category", "id"]}
    found = page(result(text), fields)
    assert len(text) > 100 or bool(found) >= bool(Engine(url, fields).plain(text))


def test_the_shelf_ranks_as_the_engine_does(urls):
    shelf, engine = Shelf(PRODUCTS), Engine(urls["mapped"], {"text": "title"})
    for text in ("zentel android phone 64gb", "43 inch smart tv", "wool socks for hiking", "红色连衣裙", "can opener"):
        found = result(text)
        assert [shelf.ids[at] for at in shelf.top(search_plan(found))] == [hit.id for hit in engine.ours(found)]


def test_an_engine_that_cannot_answer_is_named_without_its_password(urls):
    for address in (urls["mapped"] + "-gone", f"http://127.0.0.1:{engines.free_port()}/shop"):
        with pytest.raises(EngineError, match=r"127\.0\.0\.1.*(no such index|cannot be searched)") as caught:
            Engine(address.replace("//", "//me:secret@"), FIELDS).plain("socks")
        assert "secret" not in str(caught.value)


def test_compare_reports_the_gain_from_judgements_and_from_clicks(url, english, tmp_path):
    request = "i am looking for a kettle"
    quepid = write(tmp_path / "quepid.csv", "query,docid,rating", f"{request},kettle,3", "mints,sweet,1", "mints,diet,")
    log = write(tmp_path / "log.csv", "query,clicked title", f"{request},Copper Stovetop Kettle", "mints,Sugar Mints")
    for option, file in (("--judgements", quepid), ("--clicks", log)):
        report = json.loads(run("compare", url, option, file, "--model", english.folder, "--json").stdout)
        assert (report["queries"], report["worse"], report["ndcg"]["querycrux"]["value"]) == (2, 0, 1)
        assert [row["query"] for row in report["gained_most"]] == [request]


def test_compare_prints_a_table_and_says_when_no_id_matches(urls, english, tmp_path):
    file = write(tmp_path / "judged.csv", "query,id,gain", "[red]kettle,kettle,1")
    command = ("compare", urls["mapped"], "--judgements", file, "--model", english.folder)
    assert "NDCG@10" in run(*command).stdout
    assert "--field id=" in run(*command, "--field", "id=brand", expect=1).stderr


def test_descriptions_added_as_the_tutorial_says_put_a_product_before_its_accessory(urls, english):
    index, titles = urls["mapped"] + "-later", ["Red Lamp Shade", "Red Brass Reading Lamp"]
    with httpx.Client(base_url=index, trust_env=False, timeout=120) as client:
        for at, title in enumerate(titles):
            client.put(f"/_doc/{at}", json={"title": title}).raise_for_status()
        client.put("/_mapping", json={"properties": {"querycrux": description_mapping()}}).raise_for_status()
        for at, found in enumerate(describe(english, [{"title": title} for title in titles])):
            client.post(f"/_update/{at}?refresh", json={"doc": {"querycrux": found}}).raise_for_status()
    ways = [Engine(index, {"text": "title", "described": field}) for field in (None, "querycrux")]
    assert [engine.ours(english.parse("lamp"))[0].title for engine in ways] == titles
