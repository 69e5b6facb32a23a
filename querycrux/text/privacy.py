"""Replaces private numbers and e-mail addresses with made-up ones of the same length and shape."""

import random
import re
import string
from collections.abc import Container

from querycrux.text.digits import DIGIT_WORDS, HAN_DIGITS, RUN, private_digits
from querycrux.text.normalize import squeeze

# Names and street addresses have no shape to find them by. What protects them is that they are rare:
# log text is shown, or stored readably in a model, only if at least this many searches hold it.
LEAST_SEARCHES = 3

_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W{_HAN}]"
_LOCAL = rf"(?:{_LETTER}|[.%+'-])"
_LABEL = rf"(?:{_LETTER}|-){{1,63}}+"
_AT = r" *+(?:@|%(?:25)?40|艾特|[(\[{]at[)\]}]) *"
_SPOKEN_DOT = r"(?: ++dot +| *+(?:点|[(\[{]dot[)\]}]) *)"
_DOT = rf"(?:[.。]|%2e|{_SPOKEN_DOT}|(?: +[.。,] *|[.。] +|, *)(?=(?:com|net|org|cn)(?![a-z])))"
_MAILBOX = "(?:gmail|yahoo|hotmail|outlook|icloud|aol|proton|qq|163|126)"
_HAS_AT = re.compile(r"@|%(?:25)?40|艾特|(?<![a-z])at(?![a-z])", re.I)
_OWNERS = [
    rf"(?<!{_LOCAL}){_LOCAL}{{1,200}}?(?:{_SPOKEN_DOT}{_LABEL}){{0,3}}",
    rf"(?:(?![邮箱是到给为址])[{_HAN}]){{1,4}}[\d._-]{{0,20}}+",  # a name, without the words that introduce it
]
_HOSTS = [
    rf"{_AT}(?:{_LABEL}|[{_HAN}]{{1,8}})(?:{_DOT}{_LABEL}){{0,3}}{_DOT}[a-z]{{2,}}",
    rf"{_AT}{_MAILBOX}",
    rf" ++at +(?:{_MAILBOX}{_DOT}|(?:{_LABEL}{_SPOKEN_DOT}){{1,3}})[a-z]{{2,}}",  # but not "shoes at amazon.com"
]
_ADDRESS = re.compile(f"(?:{'|'.join(_OWNERS)})(?:{'|'.join(_HOSTS)})", re.I)
_ADDRESS_PART = re.compile(r"(%(?:25)?40|艾特|点|\bat\b|\bdot\b)|[^\W_]", re.I)


def mask(normalized: str, codes: Container[str] = ()) -> str:
    """The text with its private parts made up. `codes` are the catalogue's own long numbers, which stay."""
    addresses = list(_ADDRESS.finditer(normalized)) if _HAS_AT.search(normalized) else []
    numbers = [private for run in RUN.finditer(normalized) if (private := private_digits(run, codes))]
    if not addresses and not numbers:
        return normalized
    # A leading 0 or 1 stays, since it tells a mobile from a landline from a card.
    parts = [digit for number in numbers for digit in number[number[0][0] in "01幺零一" :]]
    parts += [part for found in addresses for part in _ADDRESS_PART.finditer(normalized, *found.span()) if not part[1]]
    masked = list(normalized)
    for part in parts:
        masked[part.start() : part.end()] = "#" * len(part[0])
    # Seeded by the public part alone: the same query masks the same way, and no guess can be tested against it.
    chance = random.Random(squeeze("".join(masked)))
    for part in parts:
        masked[part.start() : part.end()] = chance.choice(_alike(part[0]))
    return "".join(masked)


def _alike(part: str) -> str | list[str]:
    if len(part) > 1:
        return [word for word in DIGIT_WORDS if len(word) == len(part)]
    if part in HAN_DIGITS:
        return "零幺二三四五六七八九"
    if part.isdigit():
        return string.digits
    return "某" if re.match(f"[{_HAN}]", part) else string.ascii_lowercase
