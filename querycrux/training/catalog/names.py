"""The things that a category's name stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache

import inflection

STEP = " > "
_ACCESSORIES = re.compile(r"([^&,]+?) (?:accessories|parts|parts (?:&|and) accessories)", re.IGNORECASE)
singular = lru_cache(maxsize=200_000)(inflection.singularize)


def steps_of(path: str) -> list[str]:
    return [step for step in map(str.strip, re.split(r"[>＞›»]", path)) if step]


def is_plural(word: str) -> bool:
    return singular(word.lower()) != word.lower()


def in_full(steps: Sequence[str]) -> str:
    """A category's name, with what its parent lets it leave out: Refrigerator Accessories > Shelves."""
    owner = _ACCESSORIES.fullmatch(steps[-2]) if len(steps) > 1 and " " not in steps[-1] else None
    return f"{owner[1]} {steps[-1]}" if owner else steps[-1]


def things_in(name: str) -> list[str]:
    """Each thing that a name lists, with the words that the list shares put back.

    "Shirts & Tops" gives both words, "Salt & Pepper Shakers" two kinds of shakers, "Bath Mats & Rugs" bath rugs.
    """
    things = [part.split() for part in re.split(r"[/、,，]|\s(?:&|and|And|\+)\s", name) if part.strip()]
    if len(things) > 1 and name.isascii():
        first, last = things[0], things[-1]
        if len(last) > 1:
            things = [words if is_plural(words[-1]) or words is last else [*words, last[-1]] for words in things]
        elif len(first) > 1 and all(len(words) == 1 for words in things[1:]):
            things = [first, *([*first[:-1], *words] for words in things[1:])]
    return list(dict.fromkeys(map(" ".join, things)))
