"""How English words get mistyped: what a slip costs, and the keys under which a word and its slips meet."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA, Levenshtein

_VOWELS = "aeiouy"
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_PLACES = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_NEIGHBOURS = {
    one + other
    for one, (row, column) in _PLACES.items()
    for other, (other_row, other_column) in _PLACES.items()
    if abs(row - other_row) <= 1 and abs(column - other_column) <= 1
}
_ALIKE = {
    one + other for group in ("ckq", "csz", "gj", "mn", "dt", "bp", "fv", "il") for one in group for other in group
}
_SOFT, _SILENT = re.compile("c(?=[eiy])|z|(?<=.)t(?=i[ao])"), re.compile(r"(?<=.)(?:g?h|(?<=[aeo])w|e(?=s?$))")
_HARD = str.maketrans({"c": "k", "q": "k", "x": "ks", "j": "g", "d": "t"} | dict.fromkeys("eiouy", "a"))
_DOUBLED = re.compile(r"(.)(?=\1)")

# The chance of one particular slip in a word, as a cost. A letter can be left out in one way, but added in 26.
_DOUBLING, _OMISSION, _VOWEL, _SWAP, _NEAR, _STRAY = 3.0, 4.5, 6.0, 5.5, 8.0, 11.0
_FIRST_LETTER = 2.0  # people seldom get it wrong
_BY_EAR = 4.5
_ANOTHER = 1.0  # a word with one slip is likelier to have a second


@lru_cache(maxsize=4000)
def sound(word: str) -> str:
    """A word roughly as it is heard, with all vowels alike: `neckless` and `necklace` both give `naklas`."""
    return _DOUBLED.sub("", _SILENT.sub("", _SOFT.sub("s", word.replace("ph", "f"))).translate(_HARD))


def shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


def keys(word: str, heard: str) -> set[str]:
    """Two words share a key if they are one slip apart, in their letters or in the consonants that are heard."""
    consonants = (heard[0] + heard[1:].replace("a", "")).upper()
    return {word, consonants, *shortened(word), *(shortened(consonants)[1:] if len(consonants) > 3 else ())}


def slip_cost(typed: str, meant: str, heard: str) -> float:
    """The cost of typing `typed` for `meant`. `heard` is the sound of `typed`."""
    edits, cost = Levenshtein.editops(meant, typed), 0.0
    for edit in edits:
        kind, source, target = edit.tag, edit.src_pos, edit.dest_pos
        beside = typed[target - 1 : target] + typed[target + 1 : target + 2]
        if kind == "delete":
            cost += _DOUBLING if meant[source] * 2 in meant[max(source - 1, 0) : source + 2] else _OMISSION
        elif kind == "insert":
            cost += _added(typed[target], beside)
        else:
            cost += _replaced(meant[source] + typed[target], beside)
    if len(edits) > 1:
        swaps = len(edits) - OSA.distance(meant, typed)  # each was counted as two edits
        cost += swaps * (_SWAP - 2 * cost / len(edits)) - _ANOTHER * (len(edits) - swaps - 1)
    # Who spells by ear makes several slips at once, and a long word seldom sounds like another by chance.
    if cost > _VOWEL and sound(meant) == heard:
        cost = min(cost, _BY_EAR + cost * min(7 / len(heard) ** 2, 0.5))
    return cost + _FIRST_LETTER * (typed[0] != meant[0])


def _added(letter: str, beside: str) -> float:
    if letter in beside:
        return _DOUBLING + 1.5
    if letter == "e":
        return _VOWEL
    return _NEAR if letter in _VOWELS or any(letter + other in _NEIGHBOURS for other in beside) else _STRAY - 1.5


def _replaced(letters: str, beside: str) -> float:
    if letters[0] in _VOWELS and letters[1] in _VOWELS:
        return _VOWEL
    return _NEAR if letters in _NEIGHBOURS or letters in _ALIKE or letters[1] in beside else _STRAY
