"""What is learned from a catalogue, how products are described, and how a ranking is scored."""

import json
import re

import numpy as np
import pytest

from querycrux import QuerycruxError, description_mapping
from querycrux.catalog.terms import Term
from querycrux.evaluation.ranking import Shelf, ndcg
from querycrux.evaluation.ranking_comparison import Outcome, summary
from querycrux.evaluation.ranking_judgements import click_judgements, read_judgements
from querycrux.search.describe import describe
from querycrux.training.ranking.learning import learn_vocabulary
from querycrux.training.ranking.meaning import Meaning
from tests.imports import ROOT
from tests.projects import run, tiny_encoder, write
from tests.searching import PRODUCTS, ROWS, titles_of, vocabulary


def test_the_titles_teach_what_tells_a_phone_from_its_case():
    phone = vocabulary().get("phone")
    assert phone.rivals == ("case", "stand") and "unlocked" in phone.company
    assert vocabulary().get("case").headship > phone.headship > vocabulary().get("unlock").headship


def test_a_near_word_is_a_synonym_only_if_its_products_are_alike():
    texts = ["velvet sofa", "velvet couch", "steel nail", "steel screw", "lemon soda"]
    titles = titles_of(texts)
    words = [*titles.words, "settee"]
    vectors = np.eye(len(words), dtype=np.float32)
    vectors[[words.index(word) for word in ("couch", "settee", "soda")], words.index("sofa")] = [2, 2, 1]
    synonyms = dict(Meaning(titles, list(range(len(words) - 1)), words, vectors).synonyms())
    assert [words[word] for word, _ in synonyms["sofa"]] == ["couch"]
    assert words[synonyms["sette"][0][0]] in ("sofa", "couch")


def test_two_values_of_one_attribute_are_no_synonyms(monkeypatch):
    titles = titles_of(["black wool hat", "white wool hat", "noir wool hat", "steel nail", "lemon soda"] * 2)
    words = titles.words + [f"other{letter}" for letter in "bcdfghjklm"]
    vectors = np.eye(len(words), dtype=np.float32)
    vectors[[titles.words.index(word) for word in ("white", "noir")], titles.words.index("black")] = 3
    meaning = Meaning(titles, list(range(len(titles.words))), words, vectors)
    monkeypatch.setattr(Meaning, "of", lambda *_: meaning)
    terms = [Term("black", "color", "black"), Term("noir", "color", "black"), Term("white", "color", "white")]
    assert dict(learn_vocabulary(titles, terms, None)["black"].synonyms).keys() == {"noir"}


@pytest.mark.parametrize("texts", [["?"], ["连衣裙"], ["a"], [row["title"] for row in ROWS]])
def test_any_catalogue_can_be_learned_from_with_an_encoder(texts, tmp_path):
    encoder = str(tiny_encoder(tmp_path, ["phone", "mobile", "socks"]))
    learned = [learn_vocabulary(titles_of(texts), [Term("handset", "product", "handset")], encoder) for _ in range(2)]
    assert learned[0] == learned[1] and all(0 <= entry.rarity <= 1 for entry in learned[0].values())


def test_a_description_tells_a_phone_from_a_case_and_fits_its_mapping(english):
    rows = [{"title": "Leather Case for 6.1 in. Phones", "price": "9.5"}, {"Title": "Unlocked Phone"}, {"title": None}]
    case, phone, untitled = describe(english, rows)
    assert (case["head"], case["fits"][-1], case["price"], phone["head"]) == (["case"], "phone", 9.5, ["phone"])
    assert case["meter"] == [pytest.approx(0.15494)] and untitled == {}
    assert case.keys() <= description_mapping()["properties"].keys()
    with pytest.raises(QuerycruxError, match="dict"):
        describe(english, ["Phone"])


def test_the_command_describes_a_catalogue_and_spares_it(english, tmp_path):
    file = write(tmp_path / "products.csv", "id,title", "7,Phone Case")
    [line] = map(json.loads, run("describe", file, "--model", english.folder).stdout.splitlines())
    assert line == {"id": "7", "title": "Phone Case", "description": describe(english, [{"title": "Phone Case"}])[0]}
    run("describe", file, "--model", english.folder, "--output", file, expect=2)


def test_ndcg_discounts_by_rank_and_counts_a_product_once():
    assert ndcg(["a", "b"], {"a": 3, "b": 1}) == 1
    assert ndcg(["x", "a", "a"], {"a": 1}) == pytest.approx(1 / np.log2(3))


def test_a_shelf_scores_a_model_against_plain_and_a_sample_keeps_what_is_judged(english):
    judgements = {"i am looking for a kettle": {"kettle": 1}}
    assert Shelf(PRODUCTS).ndcg(None, judgements) < Shelf(PRODUCTS).ndcg(english, judgements) == [1]
    assert "kettle" in Shelf.of(PRODUCTS, judgements, most=2).ids


def test_judgements_are_averaged_and_bad_ones_are_named(tmp_path):
    rated = write(tmp_path / "a.csv", "Query Text,Doc ID,Rating", "tv,1,3", "tv,1,2", "tv,2,", "hat,3,0")
    assert read_judgements(rated) == {"tv": {"1": 2.5}}
    for lines, said in ((["query,id", "tv,1"], "gain"), (["query,id,gain", "tv,1,good"], "row 2")):
        with pytest.raises(QuerycruxError, match=said):
            read_judgements(write(tmp_path / "b.csv", *lines))


def test_a_click_names_a_product_by_id_title_or_category():
    clicks = [("a", "kettle", 1), ("b", "can opener", 3), ("c", "Televisions", 1), ("d", "nothing", 1)]
    assert click_judgements(clicks, PRODUCTS) == {"a": {"kettle": 1}, "b": {"opener": 2}, "c": {"tv43": 1, "tv65": 1}}


def test_a_few_queries_prove_no_gain():
    outcomes = [Outcome("a", 0.2, 0.5, False, False), Outcome("b", 0, 0.4, True, False)]
    assert summary(outcomes)["ndcg"]["change"]["low"] < 0 < summary(outcomes * 20)["ndcg"]["change"]["low"]


@pytest.mark.parametrize("page", ["search.md", "tutorial.md"])
def test_the_manuals_examples_run(page, english, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/current").symlink_to(english.folder)
    monkeypatch.chdir(tmp_path)
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S):
        exec(block, made := {})
        assert "bool" in (made["body"]["query"] if "body" in made else made["query"])
