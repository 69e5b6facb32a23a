"""Replaces private numbers and addresses with made-up ones of the same length and shape."""

import random
import re
import string

from querycrux.text.normalize import squeeze

_SPOKEN = "零〇幺一二两三四五六七八九"
_WORDS = ("oh", "one", "two", "six", "zero", "four", "five", "nine", "three", "seven", "eight")
_DIGIT = re.compile(rf"[\d{_SPOKEN}]|(?<![a-z])(?:{'|'.join(_WORDS)})(?![a-z])", re.I)
_GAP = r"[ \-.,、()/_]{0,3}(?:(?:double|triple) )?"
_PRIVATE = re.compile(
    rf"""
    (?P<address>(?<![a-z0-9._%+-])[a-z0-9._%+-]+[ ]?(?:@|艾特)[ ]?[a-z0-9-]+(?:[.点][a-z0-9-]+)*[.点][a-z]{{2,}})
    | (?P<public>
        (?<!\d)(?:19|20)\d\d[-/.](?:0?[1-9]|1[0-2])[-/.](?:[0-2]?\d|3[01])(?![-/.]?\d)  # a date
        | (?<![\d-])\d{{2,4}}0-\d{{2,4}}0(?=[ ]?[元块])  # a price range
    )
    | (?:{_DIGIT.pattern})(?:{_GAP}(?:{_DIGIT.pattern})){{6,}}
    """,
    re.I | re.X,
)


def mask(normalized: str) -> str:
    """Any run of seven or more digits, written or spoken, counts as private, and so does an e-mail address."""
    if not _PRIVATE.search(normalized):
        return normalized
    # Seeded by the public part alone: the same query masks the same way, and no guess can be tested against it.
    chance = random.Random(squeeze(_PRIVATE.sub("#", normalized)))

    def digit(found: re.Match[str]) -> str:
        if found[0].isdigit():
            return chance.choice(string.digits)
        if found[0] in _SPOKEN:
            return chance.choice("零幺二三四五六七八九")
        return chance.choice([word for word in _WORDS if len(word) == len(found[0])])

    def made_up(found: re.Match[str]) -> str:
        if found["public"]:
            return found[0]
        if found["address"]:
            return re.sub(r"[A-Za-z0-9]", lambda _: chance.choice(string.ascii_lowercase), found[0])
        lead = found[0][0] if found[0][0] in "01幺零一" else ""  # it tells a mobile from a landline from a card
        return lead + _DIGIT.sub(digit, found[0][len(lead) :])

    return _PRIVATE.sub(made_up, normalized)
