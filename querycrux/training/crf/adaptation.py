"""Learning from old labelled rows, such as a starter's, for the sake of new ones."""

from collections.abc import Sequence
from dataclasses import replace

from querycrux.base.examples import OWN, STARTER, Example
from querycrux.tagging.crf import Crf
from querycrux.training.crf.trainer import NEW_COPY, OLD_COPY, CrfTrainer


def train_adapted(trainer: CrfTrainer, rows: Sequence[Example]) -> tuple[Crf, list[Example]]:
    """The CRF, and the rows as it learned them, since two of the methods relabel the old ones."""
    method = trainer.params.adaptation
    old, rest = ([row for row in rows if (row.source == STARTER) == is_old] for is_old in (True, False))
    if method == "pool" or not old or not any(row.source == OWN for row in rest):
        return trainer.train(rows), list(rows)
    if method == "copies":
        copies = {STARTER: OLD_COPY, OWN: NEW_COPY}
        return trainer.train(rows, copy_of=lambda row: copies.get(row.source, "")), list(rows)
    if method == "relabel":  # the tweet paper's shortcut: the old labels are never read
        first = trainer.train(rest)
    else:  # Raymond and Fayolle: the new rows have more features, so they prevail wherever they have a say
        first = trainer.train(rows, is_plain=lambda row: row.source == STARTER)
    marks = trainer.tag(first, [row.text for row in old], threshold=0.5)
    relabelled = [*rest, *(replace(row, marks=found) for row, found in zip(old, marks, strict=True))]
    return trainer.train(relabelled), relabelled
