"""Labelled rows made ready for training: normalised, masked, split, and told apart by what they label."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import pairwise

from querycrux.base.examples import STARTER, Domain, Example
from querycrux.base.roles import ALSO, PRICE, PRODUCT
from querycrux.text.normalize import normalize_aligned, squeeze, trimmed
from querycrux.text.privacy import mask
from querycrux.text.tokens import split
from querycrux.training.data.sampling import stable_random

LONGEST_GAP = 8  # tokens between two items; further apart, a second name is likelier to mean the same thing


def normalized(example: Example, codes: Container[str] = ()) -> Example:
    [text], alignments = normalize_aligned([example.text])
    marks = example.marks
    if alignments:
        offsets = alignments[0].starts
        moved = (m._replace(start=bisect_left(offsets, m.start), end=bisect_left(offsets, m.end)) for m in marks)
        marks = tuple(mark for mark in moved if mark.start < mark.end)
    start, end = trimmed(text)
    kept = (mark._replace(start=max(mark.start, start) - start, end=min(mark.end, end) - start) for mark in marks)
    marks = tuple(mark for mark in kept if mark.start < mark.end)
    return replace(example, text=mask(text[start:end], codes), marks=marks)


def find_domain(examples: Sequence[Example], term_labels: Sequence[str], declared: str) -> Domain:
    """Most of a shop's rows want a product. Elsewhere, `product` is a label like any other."""
    labels = sorted({mark.label for example in examples for mark in example.marks}) or sorted(set(term_labels))
    wants = not any(row.marks for row in examples) or 2 * sum(bool(row.centrals) for row in examples) > len(examples)
    is_shop = PRODUCT in labels and (declared == "shop" or (declared == "auto" and wants))
    # A shop's budgets have a model of their own, so its tagger doesn't learn that label.
    return Domain([label for label in labels if not (is_shop and label == PRICE)], is_shop)


def with_items(row: Example, language: str) -> Example:
    """Wanted products are names for one thing, unless a conjunction joins two that are not the same word."""
    conjunction = import_module(f"querycrux.languages.{language}.joining").CONJUNCTION
    further = set()
    for before, mark in pairwise(centrals := row.centrals):
        name, first = (squeeze(row.text[start:end]) for start, end, *_ in (mark, centrals[0]))
        gap = row.text[before.end : mark.start]
        if name not in first and first not in name and conjunction.search(gap) and len(split(gap)) <= LONGEST_GAP:
            further.add(mark)
    marks = tuple(mark._replace(role=ALSO) if mark in further else mark for mark in row.marks)
    return replace(row, marks=marks) if further else row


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
