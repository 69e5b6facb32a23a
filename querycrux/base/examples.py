"""A labelled row, as readers give it and as stages pass it on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from querycrux.base.roles import PRODUCT, WANTED

STARTER, OWN, LOG = "starter", "own", "log"
# Besides labels, these can be unlabelled: the products that aren't wanted, and the attributes' roles.
OTHER_PRODUCTS, ATTRIBUTE_ROLES = "product/other", "*/role"


class Domain(NamedTuple):
    labels: list[str]
    is_shop: bool


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    role: str = WANTED
    score: float = 1.0

    @property
    def is_central(self) -> bool:
        return self.label == PRODUCT and self.role == WANTED

    def overlaps(self, other: "Mark") -> bool:
        return self.start < other.end and other.start < self.end


Piece = tuple[str, Mark | None]  # a stretch of a row's text, and its mark if it is a span


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    marks: tuple[Mark, ...] = ()
    source: str = OWN
    file: str = ""
    unlabelled: tuple[str, ...] = ()  # what its file says nothing about, so that no mark doesn't mean absent
    beliefs: tuple[Mark, ...] | None = None  # a teacher's scores for the central product; the rest is "none"
    swapped: bool = False  # made up from a real row or a term

    @property
    def centrals(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.is_central]

    @property
    def products(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.label == PRODUCT]

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        done = 0
        for mark in self.marks:
            pieces += [(self.text[done : mark.start], None), (self.text[mark.start : mark.end], mark)]
            done = mark.end
        return [*pieces, (self.text[done:], None)]


def with_gaps_noted(file_rows: Sequence[Example], domain: Domain) -> list[Example]:
    """In a shop, a label that a whole file never uses is taken as unlabelled there, not as absent."""
    if not domain.is_shop:
        return list(file_rows)
    used = {(mark.label, mark.role) for example in file_rows for mark in example.marks}
    gaps = [label for label in domain.labels if label != PRODUCT and all(label != name for name, _ in used)]
    if not any(label == PRODUCT and role != WANTED for label, role in used):
        gaps.append(OTHER_PRODUCTS)
    if not any(label != PRODUCT and role != WANTED for label, role in used):
        gaps.append(ATTRIBUTE_ROLES)
    return [
        replace(row, marks=tuple(mark for mark in row.marks if mark.label in domain.labels), unlabelled=tuple(gaps))
        for row in file_rows
    ]
