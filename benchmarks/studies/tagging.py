"""What each part of the tagger is worth, beside a plain CRF on the same rows, and our scorer beside conlleval."""

from itertools import groupby

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained, variant
from benchmarks.studies._crf import rows_of, scores_of
from querycrux.base.examples import Example, Mark
from querycrux.evaluation.scoring import Scores, span_scores
from querycrux.readers.labelled import chunks
from querycrux.training.data.store import read_json
from querycrux.training.params import load_params

PLAIN = ["token @-2..2", "token[0]+token[1] @-1..0", "shape @-1..1", "prefix:3", "suffix:3"]


def _row(name: str) -> list[str]:
    project = trained(name)
    train, test = rows_of(project, "train"), rows_of(project, "test")
    whole = untaught = read_json(project / "out/evaluate/scores.json")
    if load_params(project / "params.yaml").teach.enabled:
        untaught = variant(name, "no teacher", {"teach": {"enabled": False}})
    found: list[Scores] = [
        *scores_of(project, train, test, features=PLAIN, hidden_words=0),
        *scores_of(project, train, test),
        *untaught["files"].values(),
        *whole["files"].values(),
    ]
    return [name, *(f"{scores['span_f1']:.3f} ({scores['untyped_f1']:.3f})" for scores in found)]


def _conlleval(corpora: Corpora) -> float:
    lines = [line.split() for line in corpora.lines("conlleval/output.txt")]
    sentences = [list(words) for is_sentence, words in groupby(lines, bool) if is_sentence]
    gold, found = (
        [tuple(Mark(*span) for span in chunks([word[column] for word in words])) for words in sentences]
        for column in (-2, -1)
    )
    return span_scores([Example("", marks) for marks in gold], found)["span_f1"]


def run(corpora: Corpora) -> None:
    print(f"On conlleval's own sample, whose F1 it gives as 74.35: {100 * _conlleval(corpora):.2f}")
    header = ["benchmark", "plain CRF", "with our features", "and the BiLSTM", "and the teacher"]
    print_table(header, map(_row, ("hotel_zh", "wnut15", "taobao", "snips")))
