"""The library on one core, beside spaCy and sklearn-crfsuite in the same run, then the command and the server.

Every query is distinct and is timed once. The warm-up uses other texts.
"""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained
from benchmarks.shops import write_texts
from benchmarks.studies._http import FIGURES, under_load
from querycrux.base.examples import LOG
from querycrux.papers.baselines import load_parser
from querycrux.steps.tag import Tag
from querycrux.tagging.crf import likeliest
from querycrux.tagging.tagger import Tagger
from querycrux.training.crf.trainer import CrfTrainer, attributes
from querycrux.training.data.store import read_examples
from querycrux.training.params import load_params

SETS = {
    "starter_zh": ("zh_keyword", "zh_spoken", "zh_sentence"),
    "shop_en": ("en_keyword", "en_sentence"),
    "hotel_zh": ("zh_hotel",),
}
COMMAND = [sys.executable, "-m", "querycrux"]


def seconds(call: Callable[..., object], *arguments: object) -> float:
    gc.freeze()  # or a pass over the corpora and both sides' models would count against whichever call it fell in
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def _texts(corpora: Corpora, name: str) -> list[str]:
    return list(dict.fromkeys(row["text"] for row in corpora.labelled(f"{name}.dev")))


def _beside_spacy(corpora: Corpora, project: str, name: str) -> list[object]:
    folder, texts = trained(project) / "models/current", _texts(corpora, name)
    warm_up = [row.text for row in read_examples(trained(project) / "out/ingest/train.parquet")[::20]]
    rates, latencies = [], []
    for batched in (True, False):  # each opens its models anew, so that nothing has seen the texts
        model = querycrux.load(folder)
        nlp = load_parser(model.manifest["language"])
        nlp.select_pipes(enable=["tok2vec", "parser", "ner"])
        for many, one in ((model.parse_many, model.parse), (lambda batch, nlp=nlp: list(nlp.pipe(batch)), nlp)):
            many(warm_up)
            if batched:
                rates.append(len(texts) / seconds(many, texts))
            else:
                latencies.append(1e6 * median(seconds(one, text) for text in texts))
    return [
        name,
        *map(round, rates),
        f"{rates[0] / rates[1]:.1f}x",
        *map(round, latencies),
        f"{latencies[1] / latencies[0]:.1f}x",
    ]


def _beside_crfsuite(sets: dict[str, Sequence[str]]) -> list[list[object]]:
    """One CRF, fitted here on the Chinese starter's rows. Both sides get their feature keys from the same loops."""
    project = trained("starter_zh")
    model, params = querycrux.load(project / "models/current"), load_params(project / "params.yaml").train_crf
    trainer = CrfTrainer(
        model.step(Tag).tagger.columns, model.domain.labels, params.model_copy(update={"iterations": 15}), 1
    )
    rows = [row for row in read_examples(project / "out/teach/rows.parquet") if row.source != LOG]
    fitted = trainer.fit(rows, lambda row: "", lambda row: False)
    tagger = Tagger(trainer.columns, trainer.export(fitted), params.features)

    def ours(texts: Sequence[str]) -> object:
        _, _, spans, probabilities = tagger.propose(texts)
        return likeliest(spans, probabilities, 0.4)

    def theirs(texts: Sequence[str]) -> object:
        batch = tagger.columns(texts)
        return fitted.predict(list(attributes(batch.tokens.bounds, tagger.features(batch))))

    for call in (ours, theirs):
        call([row.text for row in rows[::20]])
    rates = {name: [len(texts) / seconds(call, texts) for call in (ours, theirs)] for name, texts in sets.items()}
    return [[name, round(fast), round(slow), f"{fast / slow:.1f}x"] for name, (fast, slow) in rates.items()]


def _parse(model: Path, *arguments: object) -> None:
    command = [*COMMAND, "parse", "--model", str(model), *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def _interfaces(title: str, project: str, texts: Iterable[str], swaps: int = 0) -> list[object]:
    model, queries = trained(project) / "models/current", list(dict.fromkeys(texts))
    with TemporaryDirectory() as scratch:
        bulk = seconds(_parse, model, "--input", write_texts(Path(scratch, "queries.jsonl"), queries))
    cold = median(seconds(_parse, model, query) for query in queries[:5])
    size = round(sum(file.stat().st_size for file in model.iterdir()) / 1e6)
    return [title, len(queries), size, f"{cold:.2f}", f"{bulk:.1f}", *under_load(model, queries, swaps)]


def run(corpora: Corpora) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with threadpool_limits(1):
        header = ["texts", "parse_many, per second", "spaCy", "gain", "parse, median µs", "spaCy", "gain"]
        print_table(
            header, [_beside_spacy(corpora, project, name) for project, names in SETS.items() for name in names]
        )
        sets: dict[str, Sequence[str]] = {name: _texts(corpora, name) for name in SETS["starter_zh"]}
        print_table(["texts", "the CRF alone, per second", "sklearn-crfsuite", "gain"], _beside_crfsuite(sets))
    os.sched_setaffinity(0, cores)
    loads = [
        ("Chinese searches", "starter_zh", corpora.taobao.values()),
        ("and ten swaps", "starter_zh", corpora.taobao.values(), 10),
        ("Chinese requests", "starter_zh", corpora.shopsimulator.values()),
        ("English searches", "shop_en", (row["text"] for row in corpora.queryner("train"))),
        ("English requests", "shop_en", corpora.webshop.values()),
        ("Hotel turns", "hotel_zh", (row["text"] for row in corpora.labelled("zh_hotel.train"))),
    ]
    header = ["texts", "queries", "model MB", "cold `parse`, s", "`parse --input`, s", *FIGURES]
    print_table(header, starmap(_interfaces, loads))
