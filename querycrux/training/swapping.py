"""New rows from old phrasings: the shop's own terms swapped in, and the noise of speech added."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from querycrux.examples import LOG, Domain, Example, Mark
from querycrux.lexicon.terms import Term
from querycrux.text.normalize import normalize

SURE = 0.8  # the least score of a term mined from the logs
BARE_TERMS = 3000
_FILLERS = {
    "zh": ["嗯", "那个", "呃", "就是", "啊", "哎", "对了", "然后"],
    "en": ["um ", "uh ", "like ", "oh ", "so ", "well ", "you know "],
}
_PUNCTUATION = re.compile(r"[,。!?、;]|\.(?!\d)")


class Swapper:
    def __init__(self, rows: Sequence[Example], terms: Sequence[Term], language: str, seed: int) -> None:
        self.language, self.chance = language, random.Random(seed)
        names: defaultdict[str, defaultdict[object, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for row in rows:
            for start, end, label, _, score in row.marks:
                if score >= SURE:
                    names[label][LOG if row.source == LOG else "labelled"][row.text[start:end]] = None
        for term in terms:
            names[term.label][term.own][normalize(term.text).strip()] = None
        # Each origin is drawn from in turn, so that even a long lexicon is seen whole before any term repeats.
        self.pools = {
            label: (
                [cycle(self.chance.sample(list(pool), len(pool))) for pool in origins.values()],
                [min(len(pool), 300) ** 0.5 * (2 if origin == "labelled" else 1) for origin, pool in origins.items()],
            )
            for label, origins in names.items()
        }

    def variants(self, rows: Sequence[Example], times: int, rate: float, noise: float) -> Iterator[Example]:
        for _ in range(times):
            yield from (self._variant(row, rate, noise) for row in rows if row.marks)

    def _variant(self, row: Example, rate: float, noise: float) -> Example:
        unpunctuated = self.chance.random() < noise
        # An unrelated term hides what the products have to do with each other, so some rows keep most of theirs.
        rate = self.chance.uniform(max(0, 2 * rate - 1), min(1, 2 * rate))
        swaps: dict[str, str] = {}
        text, marks, done = "", [], 0
        for mark in row.marks:
            text += self._spoken(row.text[done : mark.start], unpunctuated, noise)
            name = row.text[mark.start : mark.end]
            if name not in swaps:
                swapping = mark.label in self.pools and self.chance.random() < rate
                swaps[name] = next(self.chance.choices(*self.pools[mark.label])[0]) if swapping else name
            if _would_fuse(text, swaps[name]):
                text += " "
            marks.append(mark._replace(start=len(text), end=len(text) + len(swaps[name])))
            text, done = text + swaps[name], mark.end
            if _would_fuse(text, row.text[done:]):
                text += " "
        text += self._spoken(row.text[done:], unpunctuated, noise)
        return replace(row, text=text, marks=tuple(marks), swapped=True)

    def _spoken(self, between: str, unpunctuated: bool, noise: float) -> str:
        if unpunctuated:
            between = _PUNCTUATION.sub("", between)
        if len(between) > 2 and self.chance.random() < noise / 2:
            gaps = [0] if self.language == "zh" else []
            gaps += [found.end() for found in re.finditer("[, 。]", between)]
            at = self.chance.choice(gaps or [0])
            between = between[:at] + (self.chance.choice(_FILLERS[self.language]) if gaps else "") + between[at:]
        return between


def _would_fuse(left: str, right: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{2}|\d\d", left[-1:] + right[:1]))


def bare_terms(terms: Sequence[Term], domain: Domain, seed: int) -> list[Example]:
    """A term is a query too. The shop's own come first, and a term with several labels is left out."""
    labels = defaultdict(set)
    for term in terms:
        labels[term.text.lower()].add(term.label)
    plain = [term for term in terms if term.label in domain.labels and len(labels[term.text.lower()]) == 1]
    drawn = sorted(random.Random(seed).sample(plain, len(plain)), key=lambda term: not term.own)[:BARE_TERMS]
    texts = [(normalize(term.text).strip(), term.label) for term in drawn]
    return [Example(text, (Mark(0, len(text), label),), LOG, swapped=True) for text, label in texts]
