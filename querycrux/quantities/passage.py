"""A query as the rules and the classifier see it, so that spaces and the punctuation around it change nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from querycrux.languages.wording import Wording
from querycrux.text.normalize import trimmed


class Passage(NamedTuple):
    text: str
    offsets: Sequence[int]  # of each character, in the query

    def in_query(self, start: int, end: int) -> tuple[int, int]:
        return self.offsets[start], self.offsets[end - 1] + 1


def passage_of(lowered: str, wording: Wording) -> Passage:
    start, end = (0, len(lowered)) if lowered[:1].isalnum() and lowered[-1].isalnum() else trimmed(lowered)
    text = lowered[start:end]
    if ("  " if wording.is_spaced else " ") not in text:
        return Passage(text, range(start, end))
    dropped = {at for spaces in wording.needless_spaces.finditer(text) for at in range(*spaces.span())}
    offsets = [start + at for at in range(len(text)) if at not in dropped]
    return Passage("".join(map(lowered.__getitem__, offsets)), offsets)
