"""spaCy's NER, trained from scratch on the same rows, as the peer for hotel_zh and wnut15."""

import random

import spacy
from spacy.training import Example as Minibatch

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from benchmarks.studies._crf import rows_of
from querycrux.base.batching import batched
from querycrux.base.examples import Mark
from querycrux.evaluation.scoring import span_scores
from querycrux.training.params import load_params

EPOCHS = 10


def _scores(name: str) -> list[object]:
    project = trained(name)
    spacy.util.fix_random_seed(1)
    nlp, lessons = spacy.blank(load_params(project / "params.yaml").language), []
    nlp.add_pipe("ner")
    for row in rows_of(project, "train"):
        gold = nlp.make_doc(row.text)
        gold.ents = spacy.util.filter_spans(
            filter(None, (gold.char_span(*m[:3], alignment_mode="expand") for m in row.marks))
        )
        lessons.append(Minibatch(nlp.make_doc(row.text), gold))
    nlp.initialize(lambda: lessons)
    for _ in range(EPOCHS):
        for batch in batched(random.sample(lessons, len(lessons)), 16):
            nlp.update(batch, drop=0.2)
    test = rows_of(project, "test")
    found = [[Mark(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(row.text for row in test)]
    scores = span_scores(test, found)
    return [name, scores["span_f1"], scores["untyped_f1"]]


def run(corpora: Corpora) -> None:
    print_table(["benchmark", "span F1", "untyped"], [_scores("hotel_zh"), _scores("wnut15")])
