"""Counts, nights and digits in Chinese. Doubt gives None."""

import re

from querycrux.languages.wording import SlotRules, pattern
from querycrux.languages.zh.dates import NUMBER, read_date
from querycrux.languages.zh.numerals import DIGITS, NUMERALS, read_number

_NUMBER = f"[0-9廿{NUMERALS}]+|[俩仨]"
_ADDING = "再?加上?|外加|另加|还有|以及|再?带[着上]?|[和跟与+]"
_VAGUE = re.compile(r"[几多来把余半到至或第~.-]|左右|上下|以[上下内]|每|各|人间|人房")
_INCLUDING = "(?<!不)(?:包?含|包括)|其中有?|里面?有|算上"
_BREAKDOWN = re.compile(f"(?:{_INCLUDING}).*")
_NO_COUNT = re.compile(f"一行|一共|一起|(?:{_NUMBER})(?:周?岁半?|个月大?)的?")
_PARTY = re.compile(f"(?P<number>{_NUMBER})(?:(?P<pairs>对)|(?P<families>个?家(?!长|属)|户))?")
_UNCOUNTED = {
    **dict.fromkeys(["我", "我自己", "自己", "本人", "我本人", "单人", "独自"], 1),
    **dict.fromkeys(["双人", "夫妻", "夫妇", "情侣", "父母", "爸妈", "我爸妈", "我父母", "双胞胎"], 2),
}
_STAY = pattern(rf"""
    (?:(?:{_NUMBER})[天日](?=.+[晚夜宿]))?
    [头整]?(?P<number>{_NUMBER})?(?P<half>个?半)?个?整?(?P<unit>晚上?|夜晚?|宿|天|日|周|星期|礼拜|月)""")
_NIGHTS_IN = {"周": 7, "星期": 7, "礼拜": 7, "月": 30}


def read_count(text: str) -> int | None:
    """Parties add up: 一家四口加司机一人 is five. What only divides one doesn't: 六人其中两个小孩."""
    text = _NO_COUNT.sub("", _BREAKDOWN.sub("", "".join(text.split())))
    if _VAGUE.search(text):
        return None
    counts = [_party(words) for words in re.split(_ADDING, text)]
    return sum(filter(None, counts)) if all(counts) else None


def _party(words: str) -> int | None:
    if words.strip(",") in _UNCOUNTED or words.startswith("个"):  # 带个孩子
        return _UNCOUNTED.get(words.strip(","), 1)
    counts, has_families = [], False
    for found in _PARTY.finditer(words):
        if not (number := read_number(found["number"])):
            return None
        if found["families"]:  # no count of heads
            has_families = True
        else:
            counts.append(int(number) * (2 if found["pairs"] else 1))
    is_divided = len(counts) > 2 and counts[0] == sum(counts[1:])  # 五个人三男两女
    return counts[0] if is_divided or (has_families and counts and "口" in words) else sum(counts) or None


def read_nights(text: str) -> int | None:
    """In 三天两晚 the nights count."""
    if not (stay := _STAY.fullmatch("".join(text.split()))) or not (stay["number"] or stay["half"]):
        return None
    if stay["unit"] == "月" and not (stay["half"] or "个" in text):  # 三月 is March
        return None
    number = read_number(stay["number"]) if stay["number"] else 0
    if number is None:
        return None
    nights = (number + (0.5 if stay["half"] else 0)) * _NIGHTS_IN.get(stay["unit"], 1)
    return int(nights) if nights and nights % 1 == 0 else None


def read_digits(text: str) -> str | None:
    bare = re.sub(r"[-,.、()/_+\s]", "", text)
    body = bare.removesuffix("x")
    if not body or not all(character in DIGITS and character not in "俩仨" for character in body):
        return None
    return "".join(str(DIGITS[character]) for character in body) + bare[len(body) :].upper()


RULES = SlotRules(
    number=read_count,
    nights=read_nights,
    digits=read_digits,
    date=read_date,
    day_range=pattern(f"""
        (?<![0-9一二三四五六七八九十年/.-])
        (?P<first>(?:(?:{NUMBER}|[本这下]个?)月份?)?{NUMBER}[号日]?|(?:[本这下]+个?)?(?:周|星期|礼拜)[一二三四五六日天])
        [ ]?(?:[-~]{{1,2}}|到|至)[ ]?
        (?P<last>(?:(?:{NUMBER}|下个?)月)?{NUMBER}[号日]|(?:下个?)?(?:周|星期|礼拜)[一二三四五六日天])"""),
    addition=pattern(f" ?(?:{_ADDING}|,? ?(?:{_INCLUDING})) ?"),
)
