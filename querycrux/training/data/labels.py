"""Labelled rows made ready for training: normalised, masked, split, and told apart by what they label."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from querycrux.base.examples import STARTER, Domain, Example
from querycrux.base.roles import PRICE, PRODUCT
from querycrux.text.normalize import normalize_aligned, squeeze
from querycrux.text.privacy import mask
from querycrux.training.data.sampling import stable_random


def normalized(example: Example) -> Example:
    [text], alignments = normalize_aligned([example.text])
    marks = example.marks
    if alignments:
        offsets = alignments[0].starts
        moved = (m._replace(start=bisect_left(offsets, m.start), end=bisect_left(offsets, m.end)) for m in marks)
        marks = tuple(mark for mark in moved if mark.start < mark.end)
    return replace(example, text=mask(text), marks=marks)


def find_domain(examples: Sequence[Example], term_labels: Sequence[str], declared: str) -> Domain:
    """A shop's rows mostly want one product. Elsewhere, `product` is a label like any other."""
    labels = sorted({mark.label for example in examples for mark in example.marks}) or sorted(set(term_labels))
    wants = [len({example.text[start:end] for start, end, *_ in example.centrals}) for example in examples]
    wants_one = not any(e.marks for e in examples) or wants.count(1) > 0.5 * len(wants) > 5 * sum(w > 1 for w in wants)
    is_shop = PRODUCT in labels and (declared == "shop" or (declared == "auto" and wants_one))
    # A shop's budgets are read by rule, so its models don't learn that label.
    return Domain([label for label in labels if not (is_shop and label == PRICE)], is_shop)


def split_off(examples: Sequence[Example], share: float, purpose: str) -> tuple[list[Example], list[Example]]:
    """The rest, and the share that is held out."""
    sides: tuple[list[Example], list[Example]] = ([], [])
    for example in examples:
        sides[stable_random(example.text, purpose) < share].append(example)
    return sides


def distinct(examples: Sequence[Example]) -> list[Example]:
    """Where the shop and a starter label one query, the shop's row stands. Among the shop's files, the last."""
    ranked = sorted(examples, key=lambda example: example.source != STARTER)
    return list({squeeze(example.text): example for example in ranked}.values())
