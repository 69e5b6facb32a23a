"""What a model has learned of the words in the shop's titles."""

import json
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

VOCABULARY_FILE = "ranking.json"
_FILED = "<filed>"  # a key that is no stem


class Entry(NamedTuple):
    """One stem. The head of a title is the word that says what the product is."""

    rarity: float = 1  # from 0 for a word in every title to 1 for a word in none
    headship: float = 0.2  # the share of its titles that it is the head of
    focus: float = 0  # from 0 to 1, how alike its titles are
    forms: tuple[str, ...] = ()  # as titles write it; empty if none does
    synonyms: tuple[tuple[str, float], ...] = ()  # the titles' own words, each with its nearness
    company: tuple[str, ...] = ()  # words that suggest that it is a title's head, surest first
    rivals: tuple[str, ...] = ()  # words that follow it where it isn't the head: "case" for "phone"
    kindred: tuple[str, ...] = ()  # the heads of similar products, nearest first


UNSEEN, UNLEARNED = Entry(), Entry(rarity=0.5, focus=0.3)


class Vocabulary:
    """Results carry one, so it compares by its checksum, pickles as its path, and is decoded only once it is used."""

    def __init__(self, file: Path | None = None, checksum: str = "", content: bytes | None = None) -> None:
        self._file, self._checksum, self._content = file, checksum, content
        self.get = lru_cache(maxsize=20_000)(self._entry)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self._checksum == other._checksum

    def __hash__(self) -> int:
        return hash(self._checksum)

    def __repr__(self) -> str:
        return f"Vocabulary({self._checksum[:12]!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._file, self._checksum)

    @cached_property
    def _lines(self) -> dict[str, str]:
        """Each entry is still JSON. A result that has outlived its model's folder does without."""
        if self._content is None and self._file and self._file.exists():
            self._content = self._file.read_bytes()
        return json.loads(self._content or "{}")

    @cached_property
    def filed(self) -> float:
        """The share of the products that have a category."""
        return float(self._lines.get(_FILED, 1))

    def _entry(self, stem: str) -> Entry:
        if (line := self._lines.get(stem)) is None:
            return UNSEEN if self._lines else UNLEARNED
        rarity, headship, focus, forms, synonyms, *lists = json.loads(line)
        return Entry(rarity, headship, focus, tuple(forms), tuple(map(tuple, synonyms)), *map(tuple, lists))


@lru_cache(maxsize=2)
def _reopen(file: Path | None, checksum: str) -> Vocabulary:
    return Vocabulary(file, checksum)


def write_vocabulary(folder: Path, entries: dict[str, Entry], filed: float = 1) -> None:
    lines = {stem: json.dumps(entry, ensure_ascii=False, separators=(",", ":")) for stem, entry in entries.items()}
    lines[_FILED] = f"{filed:.3f}"
    (folder / VOCABULARY_FILE).write_text(json.dumps(lines, ensure_ascii=False, indent=0), encoding="utf-8")


EMPTY = Vocabulary()
