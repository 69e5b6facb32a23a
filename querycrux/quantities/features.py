"""What the classifier is told about an amount: its form, and the words around it."""

import re
from operator import add

from querycrux.languages.wording import Wording
from querycrux.quantities.amounts import Amount

# Punctuation, which ends a clause, comes out as an empty token.
_TOKEN = re.compile(r"([a-z']+|[0-9]+|[\w/*+#%$×✖✘•-])|\S")
_EDGE = ["", "", ""]
_CLAUSE = 9  # the most tokens on one side that count


def amount_features(text: str, amount: Amount, wording: Wording, follows_budget: bool) -> list[str]:
    """For telling a budget, a measure and any other number apart."""
    lead, tail, word, numeral = amount.lead, amount.tail, amount.word, amount.numeral
    start, end = amount.extent
    if amount.is_signed or word in wording.currencies:
        kind = "$"
    else:
        kind = word if word in wording.coins else "unit" if word else "k" if numeral[-1] == "k" else "bare"
    bound = f"{lead and lead.lastgroup}{tail and tail.lastgroup}{'+' * amount.is_open}"
    bounded = f"{kind}{bool(lead or tail)}"
    form = f"{'range' if amount.first else amount.low < amount.high}{numeral[0].isdigit() + numeral.isdigit()}"
    digits = str(int(amount.high))
    size = f"{len(digits)}.{len(digits.rstrip('0')) if amount.high % 1 == 0 else 'part'}"
    left, right = _sides(text, start, end, wording)
    touching = _sort_of(text[start - 1 : start]) + _sort_of(text[end : end + 1])
    one, two = left[-1], f"{left[-2]} {left[-1]}"
    next_one, next_two = right[0], f"{right[0]} {right[1]}"
    lead_words, tail_words = lead[lead.lastgroup or 0] if lead else "", tail[0] if tail else ""
    before = _phrases(_clause(left[::-1])[::-1], wording)
    after = _phrases(_clause(right), wording)
    return [
        *(kind, bounded, f"b {kind} {bound}", f"f {bounded} {form}", f"g {kind} {bound} {form}", f"w {word}"),
        *(f"s {bounded} {size}", f"z {kind} {bound} {len(digits)}", f"n {numeral} {word}", f"u {word} {len(digits)}"),
        *(
            f"t {touching}",
            f"t {bounded} {touching}",
            f"e {bounded} {follows_budget}",
            f"x {kind} {next_one[-1:] == 's'}",
        ),
        *(f"l {kind} {lead_words}", f"r {kind} {tail_words}", f"l {one} {lead_words}", f"r {tail_words} {next_one}"),
        *(f"<1 {one}", f"<2 {two}", f"<3 {left[-3]} {two}", f"<1 {bounded} {one}", f"<2 {kind} {two}"),
        *(f">1 {next_one}", f">2 {next_two}", f">1 {bounded} {next_one}", f">2 {kind} {next_two}"),
        *(f"w {word} {next_one}", f"a {bounded} {form} {not one} {not next_one}"),
        *[f"< {phrase}" for phrase in before],
        *[f"> {phrase}" for phrase in after],
        # What a product's numbers are about depends on how they are written: a 4k screen, a dumbbell of 20 pounds.
        *([] if kind == "$" else [f"{word or kind} {phrase}" for phrase in before + after]),
    ]


def bound_features(text: str, words: re.Match[str], wording: Wording) -> list[str]:
    """For telling a bound from the same word in a name: the max of "air max $100", or the 内 of 100内衣."""
    left, right = _sides(text, words.start(), words.end(), wording)
    own, one, next_one = words[0].strip(" ,"), left[-1], right[0]
    return [
        *(
            "",
            own,
            f"<3 {own} {not one} {not next_one}",
            f"<1 {own} {one}",
            f"<2 {own} {left[-2]} {one}",
            f"<0 {own} {one.isdigit()}",
        ),
        *(f">1 {own} {next_one}", f">2 {own} {next_one} {right[1]}"),
    ]


def _sides(text: str, start: int, end: int, wording: Wording) -> tuple[list[str], list[str]]:
    reach = wording.reach
    return _EDGE + _TOKEN.findall(text, max(0, start - reach), start), _TOKEN.findall(text, end, end + reach) + _EDGE


def _clause(tokens: list[str]) -> list[str]:
    return tokens[: min(tokens.index(""), _CLAUSE)]


def _phrases(tokens: list[str], wording: Wording) -> list[str]:
    return tokens if wording.is_spaced else list(map(add, tokens, tokens[1:]))


def _sort_of(character: str) -> str:
    if character.isascii() and character.isalnum():
        return "0" if character.isdigit() else "a"
    return "/" if character and character in "/*+#%-×✖✘•°" else " "
