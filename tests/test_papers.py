"""The published model, the parser baseline, and the tweet paper's part-of-speech tagger."""

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc

from querycrux.base.examples import Example, Mark
from querycrux.catalog.terms import Lexicon, Term
from querycrux.evaluation.scoring import central_scores
from querycrux.papers import baselines
from querycrux.papers.central_intention import Pair, PaperModel, single_term_pairs
from querycrux.tagging.columns import Columns
from querycrux.tagging.sources import POS_FEATURES
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.data.embeddings import Segmenter, train_vectors
from tests.test_learning import PARAMS, VOCABULARY

LEXICON = Lexicon.of(Term(name, "product", name) for name in ("tea", "boots", "strap", "watch"))
SETTINGS = PARAMS.paper.model_copy(update={"least_words": 4, "layers": 1, "units": 8, "epochs": 100, "padding": 8})
TEXTS = ["i drink hot tea daily", "i wear my boots outside", "buy tea", "a strap for my watch"]


def test_the_papers_pairs_are_long_sentences_with_one_product():
    pairs = single_term_pairs(TEXTS, LEXICON, Segmenter("en"), SETTINGS, seed=1)
    assert [pair.text[pair.start : pair.end] for pair in pairs] == ["tea", "boots"]
    assert all(len(pair.corrupted) == SETTINGS.negatives for pair in pairs)


@pytest.mark.parametrize("attends", [True, False])
def test_the_papers_model_learns_which_term_fits_a_context(attends):
    segment, pairs = Segmenter("en"), [Pair(TEXTS[0], 12, 15, ["boots"]), Pair(TEXTS[1], 10, 15, ["tea"])]
    vectors = train_vectors([segment(text) for text in TEXTS * 2], SETTINGS.embed, seed=1)
    vectors.unit_normalize_all()
    torch.manual_seed(1)
    model = PaperModel(vectors, segment, SETTINGS, attends)
    model.fit(pairs, seed=1)
    assert all(true > corrupted + 0.5 for true, corrupted in model.scores(pairs))


def test_the_dependency_baseline_takes_the_term_nearest_to_the_root():
    class Parsed:
        def pipe(self, texts, disable):
            heads, relations = [1, 1, 1, 4, 2], ["det", "ROOT", "prep", "poss", "pobj"]
            return [Doc(spacy.blank("en").vocab, text.split(), heads=heads, deps=relations) for text in texts]

    protocols = baselines.candidates_by_protocol([Example(TEXTS[3])], LEXICON)
    assert baselines.by_dependency(Parsed(), TEXTS[3:], protocols)["dependency"][baselines.RAW] == [(2, 7)]
    assert baselines.by_position(protocols)["last_term"][baselines.RAW] == [(15, 20)]


def test_a_baselines_answers_are_scored_exactly_once_read_back_from_json():
    rows = [Example(TEXTS[3], (Mark(2, 7, "product"),)), Example("hello")]
    scores = central_scores(rows, [[2, 7], [0, 5]])
    assert [scores[name]["value"] for name in ("central_exact", "no_product", "right", "right_exact")] == [
        1,
        0,
        0.5,
        0.5,
    ]


def test_the_part_of_speech_tagger_tells_a_word_by_its_context():
    def tagged(text, tags):
        ends = np.cumsum([len(word) + 1 for word in text.split()]).tolist()
        words = zip(text.split(), ends, tags, strict=True)
        return Example(text, tuple(Mark(end - 1 - len(word), end - 1, tag) for word, end, tag in words))

    rows = [tagged("we watch films", "PVN"), tagged("the watch broke", "DNV")] * 10
    settings = PARAMS.train_crf.model_copy(update={"features": POS_FEATURES, "scheme": "tokens", "c1": 0})
    tagger = CrfTrainer(Columns(LEXICON, VOCABULARY, POS_FEATURES), list("DNPV"), settings, seed=1).train(rows)
    batch = Columns(LEXICON, VOCABULARY, ["pos"], pos=tagger)(["we watch films", "the watch broke"])
    _, verb, noun, _, second_noun, second_verb = batch.columns[:, batch.names.index("pos")].tolist()
    assert verb == second_verb != noun == second_noun
