"""Where one wanted product's part of a query ends, and the next one's begins."""

import re
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise

from querycrux.base.examples import Mark
from querycrux.base.roles import ALSO, OTHER, PRICE, PRODUCT

LEAST_CONFIDENCE = 0.6  # in a further item: most queries want one thing


class Items:
    def __init__(self, language: str) -> None:
        conjunction = import_module(f"querycrux.languages.{language}.joining").CONJUNCTION
        self._parting = re.compile(f"{conjunction.pattern}|[,;。.?!]", conjunction.flags)

    def settled(self, text: str, marks: Sequence[Mark], central: Mark) -> list[Mark]:
        """A further product stays wanted only if it is likely, and a pause or a conjunction parts it from the last."""
        kept, last = [], central
        for mark in marks:
            if (
                mark.role == ALSO
                and mark.score >= LEAST_CONFIDENCE
                and self._parting.search(text, last.end, mark.start)
            ):
                last = mark
            kept.append(mark._replace(role=OTHER) if mark.role == ALSO and mark is not last else mark)
        return kept

    def cut(self, text: str, marks: Sequence[Mark], left: Mark, right: Mark) -> int:
        """The last pause or conjunction between two products, unless it only joins two values of one kind."""
        for before, after in reversed(list(pairwise(marks[marks.index(left) : marks.index(right) + 1]))):
            found = list(self._parting.finditer(text, before.end, after.start))
            if found and (before.label != after.label or before.label in (PRODUCT, PRICE) or len(found) > 1):
                return found[-1].start()
        return left.end
