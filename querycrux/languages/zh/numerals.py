"""Chinese numbers as people type and say them.

They are read here because cn2an takes 180 ms to import and 28 µs a call, and refuses 两三百.
"""

import re
from functools import lru_cache

from querycrux.languages.figures import LONGEST, read_figure

DIGITS = dict(zip("零〇幺一二两俩三仨四五六七八九0123456789", map(int, "001122233456789" + "0123456789"), strict=True))
NUMERALS = "零〇一二两三四五六七八九十百千万"
SCALES = {"万": 10_000, "w": 10_000, "千": 1000, "k": 1000, "百": 100, "十": 10}
_SCALED = re.compile(r"([0-9., /-]+)([十百千万kw]?)")
_DECIMAL = re.compile("([^点]+)点([零一二三四五六七八九]{1,2})([千万]?)")
_NEIGHBOURS = re.compile("一[两二]|[两二]三|三[四五]|四五|五六|六七|七八|八九")
_ODD = re.compile("(.+?)([多几余来把])([千万kw]?)")
_SEVERAL = re.compile("(?:好?几|数)(.+)")
_IDIOMS = {"百八十": (80, 100), "百十": (100, 100), "千八百": (800, 1000), "万八千": (8000, 10_000), "半": (0.5, 0.5)}


@lru_cache(maxsize=4096)
def read_range(numeral: str) -> tuple[float, float] | None:
    """The least and the most that a lower-case numeral can mean. They differ in a guess: 两三百, 三百多, 几十."""
    if len(numeral) > LONGEST:
        return None
    if numeral in _IDIOMS:
        return _IDIOMS[numeral]
    if several := _SEVERAL.fullmatch(numeral):
        step = read_number(several[1])
        return (2 * step, 10 * step) if step else None
    if odd := _ODD.fullmatch(numeral):
        if not (ends := read_range(odd[1])):
            return None
        digits, scale = str(int(ends[1])), SCALES.get(odd[3], 1)
        more = 0 if odd[2] in "来把" else 10 ** (len(digits) - len(digits.rstrip("0")))  # 三百多 runs up to 400
        return ends[0] * scale, (ends[1] + more) * scale
    if pair := _NEIGHBOURS.search(numeral.partition("点")[0]):
        low, high = (read_number(numeral.replace(pair[0], digit, 1)) for digit in pair[0])
    else:
        low = high = read_number(numeral)
    return None if low is None or high is None else (low, high)


def read_number(numeral: str) -> float | None:
    if len(numeral) > LONGEST:
        return None
    if scaled := _SCALED.fullmatch(numeral):
        figure = read_figure(scaled[1])
        return figure and round(figure * SCALES.get(scaled[2], 1), 6)
    if decimal := _DECIMAL.fullmatch(numeral):
        whole, places = _spelled(decimal[1]), "".join(str(DIGITS[digit]) for digit in decimal[2])
        return None if whole is None else round(float(f"{whole}.{places}") * SCALES.get(decimal[3], 1), 6)
    return _spelled(numeral.replace("k", "千").replace("w", "万").replace("廿", "二十"))


def read_part(part: str) -> float:
    """What follows a unit as a part of it: the last words of 九块九, 一米八五 and 三斤半."""
    digits = "".join(str(DIGITS[digit]) for digit in part if digit in DIGITS)
    return float(f"0.{digits}") if digits else 0.5


def _spelled(numeral: str, ceiling: int = 100_000) -> int | None:
    """Splits at the largest scale, which must be below `ceiling`."""
    if numeral in DIGITS:
        return DIGITS[numeral]
    if numeral.isascii() and numeral.isdigit():  # 1万2000
        return int(numeral) if int(numeral) < ceiling else None
    for word, scale in SCALES.items():
        head, found, rest = numeral.partition(word)
        if not found:
            continue
        times = _spelled(head, 10_000 if word == "万" else 10) if head else 1
        remainder = _spelled(rest.lstrip("零〇"), scale) if rest else 0
        if not times or remainder is None or scale >= ceiling:
            return None
        # A last digit on its own counts in the next scale down: 一百二 is 120.
        return times * scale + remainder * (scale // 10 if rest in DIGITS else 1)
    return None
