"""Numbers as people type and say them.

Chinese is read here because cn2an takes 180 ms to import and 28 µs a call, and refuses 两三百.
"""

import re
from functools import lru_cache

from text_to_num import text2num

DIGITS = dict(zip("零〇幺一二两俩三仨四五六七八九0123456789", map(int, "001122233456789" + "0123456789"), strict=True))
NUMERALS = "零〇一二两三四五六七八九十百千万"
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_SUFFIXES = {**_SCALES, "": 1, "k": 1000, "w": 10_000, "thousand": 1000, "grand": 1000, "hundred": 100}
_LONGEST = 60
_WRITTEN = re.compile(r"(?P<figure>(?:0|[1-9][0-9]{0,7})(?:\.[0-9]{1,2})?) ?(?P<suffix>[十百千万]|[a-z]*)")
_NEIGHBOURS = re.compile("一[两二]|[两二]三|三[四五]|四五|五六|六七|七八|八九")
_SLANG = {"a": "one", "couple": "two", "of": "", "grand": "thousand", "fiver": "five", "tenner": "ten"}


@lru_cache(maxsize=4096)
def read_range(numeral: str) -> tuple[float, float] | None:
    """The least and the most that a lower-case numeral can mean. They differ in a guess such as 两三百."""
    if len(numeral) > _LONGEST:
        return None
    if pair := _NEIGHBOURS.search(numeral):
        low, high = (read_number(numeral.replace(pair[0], digit, 1)) for digit in pair[0])
    else:
        low = high = read_number(numeral)
    return None if low is None or high is None else (low, high)


def read_number(numeral: str) -> float | None:
    if len(numeral) > _LONGEST:
        return None
    if written := _WRITTEN.fullmatch(numeral.replace(",", "")):
        scale = _SUFFIXES.get(written["suffix"])
        return scale and round(float(written["figure"]) * scale, 2)
    if numeral.isascii() and numeral[:1].isalpha():
        return _english(numeral)
    if point := re.fullmatch("([^点]+)点([一二三四五六七八九])([千万]?)", numeral):
        whole = _chinese(point[1])
        return None if whole is None else round((whole + DIGITS[point[2]] / 10) * _SUFFIXES[point[3]], 2)
    return _chinese(numeral.replace("k", "千").replace("w", "万"))


def _chinese(numeral: str, ceiling: int = 100_000) -> int | None:
    """Splits at the largest scale, which must be below `ceiling`."""
    if numeral in DIGITS:
        return DIGITS[numeral]
    for word, scale in reversed(_SCALES.items()):
        head, found, rest = numeral.partition(word)
        if not found:
            continue
        times = _chinese(head, 10_000 if word == "万" else 10) if head else 1
        remainder = _chinese(rest.lstrip("零〇"), scale) if rest else 0
        if not times or remainder is None or scale >= ceiling:
            return None
        # A last digit on its own counts in the next scale down: 一百二 is 120.
        return times * scale + remainder * (scale // 10 if rest in DIGITS else 1)
    return None


def _english(numeral: str) -> float | None:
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


def _cardinal(words: list[str]) -> int | None:
    try:
        return int(text2num(" ".join(words), "en"))
    except ValueError:
        return None
