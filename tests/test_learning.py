"""The parts of training, in memory, and the served loops against the libraries that trained them."""

import random
from collections import Counter

import numpy as np
import pytest
from ruamel.yaml import YAML

from querycrux.base.errors import ParamsError
from querycrux.base.examples import OTHER_PRODUCTS, OWN, STARTER, Domain, Example, Mark, with_gaps_noted
from querycrux.catalog.terms import Lexicon, Term
from querycrux.evaluation.scoring import central_scores, span_scores
from querycrux.readers.labelled import chunks
from querycrux.tagging.columns import Columns
from querycrux.tagging.crf import forward_backward, likeliest, pooled
from querycrux.tagging.tagger import Tagger
from querycrux.training.crf.adaptation import train_adapted
from querycrux.training.crf.search import search
from querycrux.training.crf.trainer import CrfTrainer, attributes
from querycrux.training.data.embeddings import with_synonyms
from querycrux.training.data.swapping import Swapper
from querycrux.training.data.word_classes import build_vocabulary, cosine_classes
from querycrux.training.params import Search, Swaps, load_params
from tests.imports import ROOT

PARAMS = load_params(ROOT / "params.yaml")
PRODUCTS, COLORS = ["丝袜", "连衣裙", "手机壳", "伞", "表带", "手表"], ["红色", "黑", "藏青色"]
TERMS = [Term(name, "product", name) for name in PRODUCTS] + [Term(name, "color", name) for name in COLORS]
LEXICON, LABELS = Lexicon.of(TERMS), ["color", "product"]
VOCABULARY = build_vocabulary([], {}, Counter(), {"想要": (9, "v")}, {"paris": "0110", "oslo": "0111"}, PARAMS.embed)
TEXTS = ["想要黑丝袜", "伞", "有没有藏青色的 iPhone 手机壳啊", "红色红色连衣裙和雨鞋"]


def trainer(declared=PARAMS.train_crf.features, **settings):
    params = PARAMS.train_crf.model_copy(update={"features": declared, **settings})
    return CrfTrainer(Columns(LEXICON, VOCABULARY, declared), LABELS, params, seed=1)


def phrases(count, source=OWN, label="color"):
    chance = random.Random(count)
    parts = [
        (chance.choice(["想要", "买", "有没有"]), chance.choice(COLORS), chance.choice(PRODUCTS)) for _ in range(count)
    ]
    return [
        Example(a + b + c, (Mark(len(a), len(a + b), label), Mark(len(a + b), len(a + b + c), "product")), source)
        for a, b, c in parts
    ]


@pytest.mark.parametrize("scheme", ["bio", "bioes"])
def test_the_served_crf_gives_the_probabilities_of_sklearn_crfsuite(scheme):
    learner = trainer(scheme=scheme, iterations=4)
    fitted = learner.fit(phrases(40), lambda row: "", lambda row: False)
    tagger = Tagger(learner.columns, learner.export(fitted), learner.params.features)
    for text in TEXTS:
        batch, _, spans, probabilities = tagger.propose([text])
        keys = tagger.features(batch)
        [names] = attributes(batch.tokens.bounds, keys)
        expected = [
            [token.get(tag, 0) for tag in learner.tag_names()] for token in fitted.predict_marginals_single(names)
        ]
        _, forward, backward = forward_backward(tagger.crf.scores(keys), tagger.crf.steps)
        assert forward * backward == pytest.approx(np.array(expected), abs=1e-4)
        # A span is at least as likely as the one likeliest tagging that holds it.
        best = fitted.predict_single(names)
        found = {tuple(span[1:]): p for span, p in zip(spans.tolist(), probabilities, strict=True)}
        floor = fitted.tagger_.probability(best)
        for first, after, label in chunks([tag if tag == "O" else f"{tag[0]}-{tag[1:]}" for tag in best]):
            assert floor < 0.02 or floor - 1e-4 <= found[first, after, int(label)] <= 1.0001


def test_doubt_about_its_label_loses_no_span():
    spans = np.array([[0, 0, 2, 0], [0, 0, 1, 1], [0, 0, 2, 1], [0, 0, 2, 2], [0, 3, 4, 0]])
    probabilities = np.array([0.2, 0.32, 0.25, 0.15, 0.3], np.float32)
    assert likeliest(spans, pooled(spans, probabilities), 0.35).tolist() == [2]


@pytest.mark.parametrize(
    ("method", "label"), [("pool", "product"), ("copies", "color"), ("relabel", "color"), ("raymond_fayolle", "color")]
)
def test_adaptation_lets_a_few_new_rows_overrule_many_old_ones(method, label):
    learner = trainer(adaptation=method, c1=0, hidden_terms=0, hidden_words=0)
    crf, _ = train_adapted(learner, phrases(90, STARTER, label="product") + phrases(30))
    assert learner.tag(crf, ["想要红色丝袜"], 0.4)[0][0] == Mark(2, 4, label)


def test_the_search_rejects_a_penalty_that_learns_nothing_and_keeps_a_needed_template():
    grid = Search(folds=2, c1=[500, 0], c2=[], without=["token"])
    best, trials = search(trainer(["token", "spaced"], search=grid), phrases(30), threshold=0.4)
    assert (best.params.c1, best.params.features, len(trials)) == (0, ["token", "spaced"], 3)


def test_each_source_of_features_describes_its_tokens():
    lexicon = Lexicon.of([Term("New York", "city", "")])
    declared = ["pattern:*", "chunk:time", "first_of:city", "rest_of:city", "brown:*", "begins:*"]
    batch = Columns(lexicon, VOCABULARY, declared, {"range": r"\d+-\d+"})(["", "york 9:30pm", "new york 1-2 Oslo"])
    column = dict(zip(batch.names, batch.columns.T.tolist(), strict=True))
    assert [at for at, value in enumerate(column["chunk:time"]) if value] == [1, 2, 3, 4]
    assert (np.flatnonzero(column["first_of:city"]).tolist(), np.flatnonzero(column["rest_of:city"]).tolist()) == (
        [5],
        [0, 6],
    )
    assert column["pattern:range"][6:] == [0, 2, 1, 3, 0]
    assert (column["begins:city"][5], column["brown:4"][-1]) == (2, 0b10111)


def test_a_feature_with_an_unknown_column_is_refused_by_name():
    with pytest.raises(ParamsError, match=r"'tokn\[0\]' names an unknown column: use one of token"):
        trainer(["tokn[0]"])


def test_bad_params_name_the_file_and_each_key(tmp_path):
    params = YAML().load(ROOT / "params.yaml")
    params["embed"]["window"], params["teach"]["enabld"] = -1, True
    YAML().dump(params, tmp_path / "params.yaml")
    with pytest.raises(ParamsError, match=r"params\.yaml, embed\.window: found -1.*teach\.enabld: no such setting"):
        load_params(tmp_path / "params.yaml")


def test_an_unseen_word_falls_into_the_class_of_a_near_one_only():
    vectors = np.array([[1, 0], [0.96, 0.28], [0, 1], [-1, 0]], np.float32)
    assert cosine_classes(vectors, founders=[0, 2], threshold=0.8).tolist() == [1, 1, 3, 0]


def test_a_synonym_is_given_the_contexts_of_its_centre_word():
    copies = with_synonyms([["住", "宾馆", "吧"]] * 50, [["宾馆", "旅馆"]], window=2, seed=1)
    assert {tuple(copy) for copy in copies} == {("住", "旅馆", "吧")}


def test_swapped_rows_keep_their_phrasing_and_roles():
    row = Example(
        "给裙子配个腰带，腰带要细", (Mark(1, 3, "product", "other"), Mark(5, 7, "product"), Mark(8, 10, "product"))
    )
    variants = list(
        Swapper([row], TERMS, "zh", seed=1).variants([row], Swaps(times=40, rate=0.9, modifiers=0, asides=0, noise=0))
    )
    names = [[variant.text[mark.start : mark.end] for mark in variant.marks] for variant in variants]
    assert [variant.text for variant in variants] == ["给{}配个{}，{}要细".format(*found) for found in names]
    assert all(wanted == again for _, wanted, again in names)
    assert {name for found in names for name in found} == {*PRODUCTS, "裙子", "腰带"}


def test_a_file_that_labels_only_wanted_products_leaves_the_rest_unjudged():
    [row] = with_gaps_noted([Example("黑丝袜配伞", (Mark(1, 3, "product"),))], Domain(LABELS, is_shop=True))
    assert {"color", OTHER_PRODUCTS} <= set(row.unlabelled)
    assert (
        span_scores([row], [[Mark(0, 1, "color"), Mark(1, 3, "product"), Mark(4, 5, "product", "other")]])["span_f1"]
        == 1
    )


def test_exact_span_scores_count_as_conlleval_does():
    gold = chunks(["B-NP", "I-NP", "B-NP", "B-VP", "O", "B-PP"])
    found = chunks(["I-NP", "I-NP", "I-NP", "I-VP", "O", "I-NP"])
    scores = span_scores([Example("abcdef", tuple(Mark(*span) for span in gold))], [[Mark(*span) for span in found]])
    assert (scores["span_precision"], scores["span_recall"], scores["untyped_f1"]) == (0.3333, 0.25, 0.5714)


@pytest.mark.parametrize(
    ("answer", "right"), [((3, 6), 1), ((2, 6), 1), ((4, 6), 1), ((5, 6), 0), ((0, 6), 0), (None, 0)]
)
def test_an_answer_names_the_central_product_if_it_shares_its_head(answer, right):
    row = Example("汽车小吸尘器", (Mark(0, 2, "product", "other"), Mark(3, 6, "product")))
    assert central_scores([row], [answer])["central_2"]["value"] == right
