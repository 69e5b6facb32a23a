"""The category classifier and the shop's values. Queries are given with their spans, so no parser is trained."""

import json
import random
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from querycrux.base.roles import ALSO, CATEGORY
from querycrux.catalog.terms import Lexicon, Term
from querycrux.readers.catalog import Product
from querycrux.readers.labelled import read_markup
from querycrux.result import SURE
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.categorize import Categorize
from querycrux.steps.link import Link
from querycrux.text.tokens import tokenize
from querycrux.training.catalog.classifier import train_classifier
from querycrux.training.catalog.names import things_in
from querycrux.training.catalog.terms import shop_terms
from querycrux.training.data.store import products_table, read_terms, write_terms
from querycrux.training.data.traffic import ROWS
from tests.projects import tiny_encoder

STARTER = [
    *(Term(name, "product", name) for name in ("boot", "sock", "shoe", "phone", "glasses", "lamp", "kettle", "tv")),
    Term("television", "product", "tv"),
    Term("跑步鞋", "product", "跑鞋"),
    Term("glass", "material", "glass"),
    Term("ladies", "audience", "women"),
    *(Term(name, "color", name) for name in ("blue", "gray")),
    Term("grey", "color", "gray"),
    Term("耐克", "brand", "Nike"),
]
STOCK = [
    ("Merino hiking sock", "Men > Socks", "1"),
    ("Cotton ankle sock", "Women > Socks", "2"),
    ("Ridge Walker", "Shoes", "3"),
    ("Leather chelsea boot", "Shoes > Boots", "4"),
    ("Cork beach sandal", "Shoes > Sandals", "5"),
    ("Slim silicone phone case", "Electronics > Phone Cases", "6"),
    ("Lumix 55 OLED", "Electronics > Televisions", "7"),
    ("Brass desk lamp", "Home > Lighting", "8"),
    ("男子缓震 Pegasus", "鞋靴 > 跑鞋", "0042"),
    ("真丝连衣裙", "女装 > 连衣裙", "0007"),
]


def product(title, path="", own_id="", attributes=()):
    return Product(title.split()[0], title, [path] if path else [], own_id, None, list(attributes))


def shop(folder, products=(), listed=(), **options):
    """A function from marked-up queries to the batch that the two steps leave."""
    table, taxonomy = products_table(products), [term for term in listed if term.label == CATEGORY]
    write_terms(folder / "terms.parquet", shop_terms(listed, table, STARTER))
    Lexicon.of(terms := read_terms(folder / "terms.parquet")).save(folder)
    if classifier := train_classifier(table, taxonomy, terms, [], **options):
        classifier.save(folder)
    steps = [step(Stored(folder, {}, Lexicon.load(folder))) for step in (Link, Categorize)]

    def ask(*queries):
        rows = [read_markup(Path("queries"), 1, query) for query in queries]
        batch = Batch([row.text for row in rows])
        batch.centrals = [next(iter(row.centrals), None) for row in rows]
        batch.marks = [[m._replace(role=ALSO) if m in row.centrals[1:] else m for m in row.marks] for row in rows]
        batch.proposals = SimpleNamespace(batch=SimpleNamespace(tokens=tokenize(batch.normalized)))
        for step in steps:
            step(batch)
        return batch

    return ask


def lines(*paths):
    return [Term(path, CATEGORY, path, str(number)) for number, path in enumerate(paths, 1)]


def wanted(ask, query):
    return next((span.value, span.id) for span in ask(query).spans[0] if span.label == "product")


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    own = [Term("wellies", "product", "Boots", "4"), Term("gizmo", "product", "Gizmos", "99")]
    return shop(tmp_path_factory.mktemp("shop"), [product(*row) for row in STOCK], own)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("[socks](product) for men", ("Socks", "1")),
        ("ladies [sock](product)", ("Socks", "2")),
        ("[socks](product) for women, not [men](audience/refused)", ("Socks", "2")),
        ("[tv](product)", ("Televisions", "7")),
        ("could you please find me a big cheap [tv](product) for my new flat", ("Televisions", "7")),
        ("[beach sandals](product)", ("beach sandals", "5")),
        ("[lamp](product)", ("lamp", "8")),
        ("黑色[跑步鞋](product)", ("跑鞋", "0042")),
        ("我想买一条夏天穿的红色[连衣裙](product)", ("连衣裙", "0007")),
        ("[socks](product)", ("sock", None)),
        ("[phone](product)", ("phone", None)),
        ("[silicone kettle](product)", ("silicone kettle", None)),
        ("[gizmo](product)", ("Gizmos", "99")),
    ],
)
def test_a_product_gets_an_id_only_when_one_category_is_sure(ask, query, expected):
    assert wanted(ask, query) == expected


def test_namesakes_share_the_confidence(ask):
    first, second = ask("[socks](product)").categories[0][:2]
    assert {first.path, second.path} == {"Men > Socks", "Women > Socks"}
    assert 0.4 < second.confidence <= first.confidence < 0.6


def test_a_parent_covers_its_children_and_its_id_hides_none_of_them(ask):
    batch = ask("[shoes](product)")
    [span], first = batch.spans[0], batch.categories[0][0]
    assert (first.path, first.id) == ("Shoes", "3") and first.confidence >= SURE
    assert (span.value, span.id, span.spellings) == ("Shoes", None, ("Shoes", "Boots", "Sandals"))


def test_an_id_in_the_shops_lexicon_decides_the_category(ask):
    assert ask("beach [wellies](product)").categories[0] == (("Shoes > Boots", "4", 1.0),)


def test_each_item_is_placed_by_its_own_words(ask):
    spans = ask("women's [socks](product), men's [socks](product) and a [tv](product)").spans[0]
    assert [span.id for span in spans] == ["2", "1", "7"]


def test_a_query_about_nothing_on_sale_has_no_categories(ask):
    assert ask("where is my parcel", "[zorblax](product)", "?").categories == [(), (), ()]


WORDS = ["men", "[socks](product)", "[boot](product)", "[tv](product/refused)", "leather", "鞋", "-", "zorblax"]


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=5))
def test_answers_are_ordered_probabilities_whatever_the_batch(ask, queries):
    together = ask(*queries)
    for query, categories, spans in zip(queries, together.categories, together.spans, strict=True):
        alone, confidences = ask(query), [category.confidence for category in categories]
        assert (alone.categories, alone.spans) == ([categories], [spans])
        assert confidences == sorted(confidences, reverse=True) and all(0 < share <= 1 for share in confidences)
        assert len({category.path for category in categories}) == len(categories) <= 5


def test_a_bare_taxonomy_sends_a_noun_to_the_category_of_those_things(tmp_path):
    ask = shop(
        tmp_path,
        listed=lines(
            *("Craft > Paper & Card", "Gifts > Cards", "Barber > Razor Stands & Brushes", "Art > Brushes"),
            *("Building > Glass", "Oven Parts > Racks", "Storage > Wine Racks", "Storage > Shoe Racks"),
        ),
    )
    ids = [wanted(ask, f"[{name}](product)")[1] for name in ("card", "brush", "glasses", "rack", "oven rack")]
    assert ids == ["2", "4", None, None, "6"]


def test_a_product_with_only_an_id_takes_its_path_from_the_taxonomy(tmp_path):
    ask = shop(tmp_path, [product("Gooseneck kettle", own_id="2")], lines("Home > Lamps", "Home > Appliances"))
    assert ask("[kettle](product)").categories[0][0][:2] == ("Home > Appliances", "2")


def test_clicks_teach_words_that_no_title_has_unless_few_searched_for_them(tmp_path):
    clicks = [(1, "gumboots", "Leather chelsea boot", 30, 0), (2, "telly", "Televisions", 30, 0)]
    clicks += [(3, "flipflops", "Shoes > Sandals", 2, 0), (10, "sconce", "Brass", 30, 0), (4, "torch", "Brass", 30, 0)]
    pq.write_table(pa.Table.from_struct_array(pa.array(clicks, pa.struct(ROWS))), tmp_path / "log.parquet")
    ask = shop(tmp_path, [product(*row) for row in STOCK], logs=[tmp_path / "log.parquet"])
    found = ask(*(f"[{click[1]}](product)" for click in clicks)).categories
    assert [categories and categories[0].id for categories in found] == ["4", "7", (), (), "8"]


def test_confidence_falls_in_a_shop_whose_categories_overlap(tmp_path):
    def sharpness(misfiled):
        chance, kinds = random.Random(1), ["boot", "sock", "lamp", "kettle"]
        rows = [(kind, chance.choice(kinds) if chance.random() < misfiled else kind) for kind in kinds * 200]
        shop(tmp_path, [product(f"No{at} {kind}", f"{filed}s") for at, (kind, filed) in enumerate(rows)])
        return json.loads((tmp_path / "categories.json").read_bytes())["sharpness"]

    assert sharpness(0.3) < sharpness(0) == 1


def test_training_repeats_with_an_encoder_and_goes_on_without_one(tmp_path, capsys):
    encoder = str(tiny_encoder(tmp_path / "encoder", " ".join(map(" ".join, STOCK)).lower().split()))
    models = []
    for name in (encoder, encoder, str(tmp_path / "missing")):
        ask = shop(tmp_path, [product(*row) for row in STOCK], encoder=name)
        models.append((tmp_path / "categories.npz").read_bytes())
    assert models[0] == models[1] != models[2] and "without word meaning" in capsys.readouterr().out
    assert wanted(ask, "[tv](product)")[1] == "7"


@pytest.mark.parametrize(
    ("name", "things"),
    [
        ("Shirts & Tops", ["Shirts", "Tops"]),
        ("Salt & Pepper Shakers", ["Salt Shakers", "Pepper Shakers"]),
        ("Bath Mats & Rugs", ["Bath Mats", "Bath Rugs"]),
        ("Cots and Travel Beds", ["Cots", "Travel Beds"]),
        ("衬衫/T恤", ["衬衫", "T恤"]),
    ],
)
def test_a_listing_name_gives_each_thing_in_full(name, things):
    assert things_in(name) == things


def test_a_value_knows_every_cell_that_holds_it(tmp_path):
    cells = {
        "brand": ["Makita", "Makita", "MAKITA", "Levi's", "Levis", "NIKE", "耐克"],
        "color": ["White", "Black/White", "Light Blue", "Grey", "Gray"],
        "material": ["80% Cotton 20% Wool"],
        "model": ["S21", "S21+"],
    }
    ask = shop(tmp_path, [product("Thing", attributes=[(label, cell)]) for label in cells for cell in cells[label]])
    query = "[makita](brand)[levis](brand)[耐克](brand)[white](color)[blue](color)[gray](color)[wool](material)"
    *held, unheld = ask(query + "[s21](model)[teal](color)").spans[0]
    assert [set(span.spellings) for span in held] == [
        *({"Makita", "MAKITA"}, {"Levi's", "Levis"}, {"NIKE", "耐克"}),
        *({"White", "Black/White"}, {"Light Blue"}, {"Grey", "Gray"}, {"80% Cotton 20% Wool"}, {"S21"}),
    ]
    assert held[0].value == "Makita" and all(span.known for span in held)
    assert (unheld.known, unheld.spellings) == (False, ())


def test_a_span_points_into_the_text_as_given():
    batch = Batch(["ﬁne ＴＶ"])
    batch.marks = [[read_markup(Path("queries"), 1, "fine [TV](product)").marks[0]]]
    Link(Stored(Path(), {}, Lexicon.of(STARTER)))(batch)
    assert batch.spans[0][0][:5] == ("product", "ＴＶ", 4, 6, "tv")
