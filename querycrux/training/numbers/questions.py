"""What a labelled row says about each of its amounts."""

from collections.abc import Iterator
from typing import NamedTuple

from querycrux.base.examples import Example, Mark
from querycrux.base.roles import PRICE, WANTED
from querycrux.languages.wording import Wording
from querycrux.quantities.amounts import find_amounts, lowered
from querycrux.quantities.features import bound_features, described, form_features
from querycrux.quantities.passage import passage_of
from querycrux.quantities.reader import BUDGET, MEASURE, OWN_LEAD, OWN_TAIL, RIVAL_UNIT, may_be_measure, may_be_money

# In the package's rows, a measure in its unit's rival meaning has that unit as its label.
_MEASURES = ("measure", "size")
_NAME = "name"  # in those rows, a name that holds a bound word


class Answer(NamedTuple):
    question: str
    features: list[str]
    is_yes: bool


def answers_in(example: Example, wording: Wording, is_written: bool) -> Iterator[Answer]:
    """The package's written rows mark every measure. A shop's mark only sizes, so an unmarked one teaches nothing."""
    passage, follows_budget = passage_of(lowered(example.text), wording), False

    def mark_at(start: int, end: int) -> Mark | None:
        return next(filter(Mark(*passage.in_query(start, end), "").overlaps, example.marks), None)

    for amount in find_amounts(passage.text, wording):
        mark = mark_at(amount.start, amount.end)
        label = mark.label if mark and mark.role == WANTED else None
        rival = wording.units[amount.word].rival if may_be_measure(amount, wording) else None
        is_measure = label in _MEASURES or (rival is not None and label == rival)
        for question, side in ((OWN_LEAD, "lead"), (OWN_TAIL, "tail")):
            # A bound word that no mark covers may have been left out by whoever labelled the row.
            if (words := getattr(amount, side)) and (owner := mark_at(*words.span(words.lastgroup))):
                if label == PRICE or is_measure or owner.label == _NAME:
                    yield Answer(question, bound_features(passage.text, words, wording), owner == mark)
                if owner != mark:
                    setattr(amount, side, None)
        form, context = described(passage.text, amount, wording, follows_budget)
        features = form_features(form) + context
        follows_budget |= label == PRICE
        if may_be_money(passage.text, amount, wording):
            yield Answer(BUDGET, features, label == PRICE)
        if may_be_measure(amount, wording) and label != PRICE and (is_written or is_measure):
            yield Answer(MEASURE, features, is_measure)
        if rival and is_measure and is_written:
            yield Answer(RIVAL_UNIT, features, label == rival)
