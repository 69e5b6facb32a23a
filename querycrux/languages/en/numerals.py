"""English numbers as people type and say them. text2num reads the plain ones."""

import re
from collections.abc import Sequence
from functools import lru_cache

from text_to_num import text2num

from querycrux.languages.figures import LONGEST, read_figure

ONES = "(?:one|two|three|four|five|six|seven|eight|nine)"
TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
TEENS = "(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)"
SMALL = rf"(?:{TENS}(?:[ -]{ONES}\b)?|{TEENS}|{ONES})(?:\b|(?=ish))"
SCALES = {
    **{"crore": 10**7, "million": 10**6, "lakh": 10**5, "lac": 10**5},
    **{"thousand": 1000, "grand": 1000, "k": 1000, "hundred": 100},
}
_SCALE = "|".join(SCALES)
_SCALED = re.compile(rf"(?P<times>[^a-z]+|half|.+ and a half|.+ point \w+(?: \w+)??) ?(?:a )?(?P<scale>{_SCALE})s?")
_BY_WORD = re.compile(r"(?P<times>.+) (?P<scale>crore|lakh|lac|k)s?")
_SEVERAL = re.compile(rf"(?:(?:a )?few|several) ({_SCALE})")
_SLANG = {"a": "one", "couple": "two", "of": "", "grand": "thousand", "fiver": "five", "tenner": "ten"}


@lru_cache(maxsize=4096)
def read_range(numeral: str) -> tuple[float, float] | None:
    """The least and the most that a lower-case numeral can mean. They differ in a guess: a few hundred."""
    if several := _SEVERAL.fullmatch(numeral):
        return 2 * SCALES[several[1]], 9 * SCALES[several[1]]
    number = read_number(numeral)
    return None if number is None else (number, number)


def read_number(numeral: str) -> float | None:
    if len(numeral) > LONGEST:
        return None
    if scaled := _SCALED.fullmatch(numeral) or _BY_WORD.fullmatch(numeral):
        times = read_number(scaled["times"].strip())
        return times and round(times * SCALES[scaled["scale"]], 6)
    if not numeral[:1].isalpha():
        return read_figure(numeral)
    if numeral in ("half", "half a", "half an"):
        return 0.5
    if numeral.endswith(" and a half"):  # half of whatever was said last: a grand and a half
        whole = numeral.removesuffix(" and a half")
        number = read_number(whole)
        return number and number + SCALES.get(whole.split()[-1], 1) / 2
    whole, point, places = numeral.partition(" point ")
    if point:
        parts = [_cardinal(words) for words in (whole.split(), *zip(places.split()))]
        return None if None in parts else float(f"{parts[0]}.{''.join(map(str, parts[1:]))}")
    return _spoken(numeral)


def read_part(part: str) -> float:
    """What follows a currency as a part of it: the last words of "five dollars and fifty cents"."""
    return (read_number(part.removeprefix(" and").removesuffix(" cents").strip()) or 0) / 100


def _spoken(numeral: str) -> float | None:
    spoken = re.sub("^a (?=couple|fiver|tenner)", "", numeral).replace("-", " ").split()
    words = " ".join(_SLANG.get(word, word) for word in spoken).split()
    if (plain := _cardinal(words)) is not None:
        return plain
    cut = 2 if len(words) == 4 else 1
    head, rest = _cardinal(words[:cut]), _cardinal(words[cut:])
    if head is None or rest is None or not 10 <= rest < 100:
        return None
    if rest in (95, 99):  # a shelf price: nineteen ninety nine
        return round(head + rest / 100, 2)
    return head * 100 + rest if head < 10 else None  # two fifty; but twelve fifty may be 12.50 or 1250


def _cardinal(words: Sequence[str]) -> int | None:
    try:
        return int(text2num(" ".join(words), "en"))
    except ValueError:
        return None
