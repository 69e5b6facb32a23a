"""The token columns, as the stages that train on them open them."""

from collections.abc import Sequence

from querycrux.lexicon.terms import Lexicon
from querycrux.lexicon.words import Vocabulary
from querycrux.stages import OUT
from querycrux.tagging.features import Columns


def read_columns(declared: Sequence[str]) -> Columns:
    return Columns(Lexicon.load(OUT / "match"), Vocabulary.load(OUT / "embed"), declared)
