"""Trains CRFs in memory on a benchmark project's own stage outputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from querycrux.base.examples import Example
from querycrux.catalog.terms import Lexicon
from querycrux.evaluation.scoring import Scores, span_scores
from querycrux.tagging.columns import Columns
from querycrux.training.crf.adaptation import train_adapted
from querycrux.training.crf.trainer import CrfTrainer
from querycrux.training.data.store import read_examples
from querycrux.training.params import load_params


def rows_of(project: Path, split: str) -> list[Example]:
    return read_examples(project / f"out/ingest/{split}.parquet")


def scores_of(project: Path, train: Sequence[Example], *tests: Sequence[Example], **settings: Any) -> list[Scores]:
    params, out = load_params(project / "params.yaml"), project / "out"
    changed = params.train_crf.model_copy(update=settings)
    columns = Columns.load(changed.features, Lexicon.load(out / "match"), out / "embed", out / "train_crf")
    trainer = CrfTrainer(columns, sorted({mark.label for row in train for mark in row.marks}), changed, params.seed)
    crf, _ = train_adapted(trainer, train)
    return [span_scores(test, trainer.tag(crf, [row.text for row in test], params.package.threshold)) for test in tests]
