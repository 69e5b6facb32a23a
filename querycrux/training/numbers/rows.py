"""The rows that ship in each language's package, filled in with varied amounts and products.

A line `@name = a | b` of a .txt file defines a list. Any other line is a row in the labelling markup, where `{name}`
stands for one of that list, `{a|b}` for one of those, and `{20-500}` for a number such as a shopper would type.
"""

import re
from collections.abc import Iterator
from importlib.resources import files
from math import exp, log
from random import Random

from querycrux.base.examples import Example, Mark

FILES = ("budgets.txt", "other_numbers.txt", "measures.txt")
_DRAWS, _TURNS = 30, 2  # of a row at least; and of each word in its longest list
_PRODUCTS = "p"  # the one list that is too long for that
_SLOT = re.compile(r"\{([^{}]*)\}")
_NUMBERS = re.compile("([0-9]+)-([0-9]+)")
_MARKUP = re.compile(r"\[([^\[\]]+)\]\(([a-z_]+)\)")


def written_rows(language: str) -> Iterator[Example]:
    folder = files(f"querycrux.languages.{language}")
    lines = [line.strip() for name in FILES for line in (folder / name).read_text("utf-8").splitlines()]
    lists: dict[str, list[str]] = {}
    for name, _, items in (line[1:].partition(" = ") for line in lines if line.startswith("@")):
        lists.setdefault(name, []).extend(items.split(" | "))
    for line in lines:
        if line and not line.startswith(("#", "@")):
            # Each line is its own seed, so its rows stay as they are when other lines change.
            filler = _Filler(lists, Random(line))
            draws = max(
                [_DRAWS, *(_TURNS * len(filler.choices(slot)) for slot in _SLOT.findall(line) if slot != _PRODUCTS)]
            )
            yield from (_example(filler.fill(line)) for _ in range(draws))


class _Filler:
    """Deals from each list as from a pack of cards, so that every word gets its turn."""

    def __init__(self, lists: dict[str, list[str]], random: Random) -> None:
        self._lists, self._random = lists, random
        self._packs: dict[str, list[str]] = {}

    def choices(self, slot: str) -> list[str]:
        return slot.split("|") if "|" in slot or _NUMBERS.fullmatch(slot) else self._lists[slot]

    def fill(self, line: str) -> str:
        return _SLOT.sub(lambda slot: self.fill(self._deal(slot[1])), line)

    def _deal(self, slot: str) -> str:
        if ends := _NUMBERS.fullmatch(slot):
            low, high = map(int, ends.groups())
            number = round(exp(self._random.uniform(log(low), log(high))))
            places = self._random.choices((1, 2, 9), (6, 3, 1))[0]
            return str(min(max(round(number, places - len(str(number))), low), high))
        if not (pack := self._packs.setdefault(slot, [])):
            pack += self.choices(slot)
        return pack.pop(self._random.randrange(len(pack)))


def _example(row: str) -> Example:
    text, marks, done = "", [], 0
    for found in _MARKUP.finditer(row):
        text += row[done : found.start()]
        marks.append(Mark(len(text), len(text) + len(found[1]), found[2]))
        text, done = text + found[1], found.end()
    return Example(text + row[done:], tuple(marks))
