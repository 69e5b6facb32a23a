"""The numbers step on its own, with a classifier trained from the package's rows."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from querycrux.catalog.terms import Lexicon, Term
from querycrux.steps.batch import Batch, Stored
from querycrux.steps.numbers import ReadNumbers
from querycrux.training.numbers.fitting import train_numbers


@cache
def step_for(language):
    with TemporaryDirectory() as folder:
        train_numbers(language, Path(folder))
        manifest = {"language": language, "labels": ["product", "size"]}
        return ReadNumbers(Stored(Path(folder), manifest, Lexicon.of([Term("冰箱", "product", "冰箱")])))


def read(text, language=None, marks=(), override=None):
    """The batch that the step leaves. `marks` stand for the tagger's."""
    batch = Batch([text])
    batch.marks, batch.centrals = [list(marks)], [next((mark for mark in marks if mark.is_central), None)]
    batch.overrides = {0: override} if override else {}
    step_for(language or ("zh" if re.search("[一-鿿]", text) else "en"))(batch)
    return batch
