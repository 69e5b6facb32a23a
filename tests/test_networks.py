"""The exported networks against the torch models that they came from."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from querycrux.attention.judge import ATTENTION, Judge, describe_candidates, span_starts
from querycrux.base.examples import Example, Mark
from querycrux.base.kernels import find_keys, index_keys
from querycrux.tagging.columns import Columns
from querycrux.tagging.features import Features
from querycrux.tagging.network import Network
from querycrux.tagging.tagger import CONTEXT, LEAST_SPANS, Context, Proposals, Tagger
from querycrux.training.network.attention import AttentionModel
from querycrux.training.network.bilstm import Embeddings
from querycrux.training.network.context import with_context
from querycrux.training.network.export import export
from tests.test_learning import LABELS, LEXICON, PARAMS, PRODUCTS, TEXTS, VOCABULARY, trainer

DECLARED = PARAMS.train_intent.features
COLUMNS = Columns(LEXICON, VOCABULARY, DECLARED)


def last_tokens(texts):
    batch = COLUMNS(texts)
    spans = np.array([[text, end - 1, end, 1] for text, end in enumerate(batch.tokens.bounds[1:])])
    return Proposals(batch, np.zeros((len(batch.columns), 2), np.int64), spans, np.ones(len(spans), np.float32))


@pytest.fixture(scope="module", params=[True, False], ids=["attending", "averaging"])
def exported(request, tmp_path_factory):
    keys = Features(DECLARED, COLUMNS.names)(COLUMNS(TEXTS))
    known = np.unique(keys[keys != 0])[::2].copy()
    torch.manual_seed(1)
    embeddings = Embeddings(known, np.zeros((len(known), 8), np.float32), 16).eval()
    model = AttentionModel(16, 14, len(LABELS), attends=request.param).eval()
    for weights in (model.lengths, model.distance_bias, model.query, embeddings.table.weight[:-1]):
        torch.nn.init.normal_(weights, std=0.3)
    export(model, embeddings.as_bytes(), folder := tmp_path_factory.mktemp("network"), ATTENTION)
    return model, embeddings, Judge(folder, DECLARED)


@pytest.mark.parametrize("text", TEXTS)
def test_the_served_network_gives_the_logits_of_torch(exported, text):
    model, embeddings, judge = exported
    batch, listed, spans, _ = proposals = last_tokens([text])
    features = find_keys(index_keys(embeddings.keys), Features(DECLARED, batch.names)(batch)) % (
        len(embeddings.keys) + 1
    )
    _, *candidates = describe_candidates(batch.tokens.bounds, np.array([0]), spans, span_starts(spans, 2), listed)
    logits, _ = model(embeddings(torch.from_numpy(features)[:, None]), *map(torch.from_numpy, candidates))
    assert judge(proposals) == pytest.approx(logits.detach().numpy(), abs=1e-2)


def test_a_texts_logits_do_not_depend_on_its_batch(exported):
    texts = ["想要黑丝袜", "想要红色伞", "手表连衣裙", "啊啊啊啊啊", "伞"]
    together = exported[2](last_tokens(texts))
    for at, text in enumerate(texts):
        assert together[[at, len(texts) + at]] == pytest.approx(exported[2](last_tokens([text])), abs=1e-6)


def test_only_the_likeliest_spans_of_a_long_text_are_judged():
    spans = np.array([[0, 0, 1, 0], *([1, at, at + 1, 0] for at in range(1, 301))])
    capped = Proposals(COLUMNS(["伞", "鞋" * 300]), None, spans, np.linspace(0.01, 1, 301, dtype=np.float32)).capped()
    assert capped.spans[:, 1].tolist() == [0, *range(301 - LEAST_SPANS, 301)]


def test_the_bilstm_uses_a_cue_that_lies_beyond_the_crfs_templates(tmp_path):
    rows = [
        Example(f"{cue}我想想啊{name}", (Mark(5, 5 + len(name), label),))
        for cue, label in (("买", "product"), ("涂", "color"))
        for name in PRODUCTS
    ]
    learner, words = trainer(["token @-1..1"]), ([], np.zeros((0, 8), np.float32))
    declared = learner.params.context.features
    learner = replace(learner, columns=Columns(LEXICON, VOCABULARY, declared))
    crf = with_context(rows * 20, learner, learner.train(rows * 20), words, tmp_path)
    context = Context(Network(tmp_path, CONTEXT), Features(declared, learner.columns.names))

    def answers(tagger):
        _, _, spans, probabilities = tagger.propose(["买我想想啊手表", "涂我想想啊手表"])
        return [LABELS[label] for *_, label in spans[probabilities > 0.8]]

    assert answers(Tagger(learner.columns, crf, learner.params.features, context)) == ["product", "color"]
    assert answers(Tagger(learner.columns, crf, learner.params.features)) == []
