"""What the classifier is told about an amount: its form, and the words around it."""

import re
from operator import add
from typing import NamedTuple

from querycrux.languages.wording import Wording
from querycrux.quantities.amounts import Amount, Match

# Punctuation, which ends a clause, comes out as an empty token.
_TOKEN = re.compile(r"([a-z']+|[0-9]+|[\w/*+#%$×✖✘•-])|\S")
_EDGE = ["", "", ""]
_CLAUSE = 7  # the most tokens on one side that count
_TOUCHING = {
    **dict.fromkeys("abcdefghijklmnopqrstuvwxyz", "a"),
    **dict.fromkeys("0123456789", "0"),
    **dict.fromkeys("/*+#%-×✖✘•°", "/"),
}


class Form(NamedTuple):
    """How an amount is written. Few forms are common, so each is weighed only once."""

    kind: str  # $ for a sure currency, the word for an unsure one, or else unit, k or bare
    word: str
    numeral: str
    low: float
    high: float
    joiner: str  # the first character between the ends of a range
    lead: tuple[str | None, str]  # the bound, and its words
    tail: tuple[str | None, str]
    touching: str  # the sort of character on each side
    follows_budget: bool


def described(text: str, amount: Amount, wording: Wording, follows_budget: bool) -> tuple[Form, list[str]]:
    """The amount's form, and the features of its context."""
    lead, tail, word, numeral = amount.lead, amount.tail, amount.word, amount.numeral
    start, end = amount.extent
    if amount.is_signed or word in wording.currencies:
        kind = "$"
    else:
        kind = word if word in wording.coins else "unit" if word else "k" if numeral[-1] == "k" else "bare"
    opening = (lead.lastgroup, lead[lead.lastgroup or 0]) if lead else (None, "")
    closing = (tail.lastgroup, tail[0]) if tail else ("min", "+") if amount.is_open else (None, "")
    touching = _TOUCHING.get(text[start - 1 : start], " ") + _TOUCHING.get(text[end : end + 1], " ")
    joiner = text[amount.first.end : amount.end].lstrip()[:1] if amount.first else ""
    form = Form(kind, word, numeral, amount.low, amount.high, joiner, opening, closing, touching, follows_budget)

    left, right = _sides(text, start, end, wording)
    before, after = left[: -_CLAUSE - 1 : -1], right[:_CLAUSE]  # both run away from the amount
    one, two, next_one, next_two = before[0], before[1], after[0], after[1]
    bounded = f"{kind}~" if lead or tail else kind
    context = [
        f"<1 {one}", f"<2 {one} {two}", f"<3 {one} {two} {before[2]}", f"<1 {bounded} {one}", f"<2 {kind} {one} {two}",
        f">{'~' if tail else 1} {next_one}", f">2 {next_one} {next_two}",
        f">1 {bounded} {next_one}", f">2 {kind} {next_one} {next_two}",
        f"<> {bounded} {not one} {not next_one} {next_one[-1:] == 's'} {numeral.isdigit()}",
    ]  # fmt: skip
    if lead:
        context.append(f"l {opening[1]} {one}")
    if tail or word:
        context.append(f"r {closing[1] or word} {next_one}")
    for side, tokens in (("< ", before), ("> ", after)):
        if tokens[0]:
            clause = tokens[: tokens.index("")] if "" in tokens else tokens
            phrases = clause if wording.is_spaced else list(map(add, clause, clause[1:]))
            context += map(side.__add__, phrases)
            if kind != "$":  # a product tells what is meant by a 4k screen, or by dumbbells of 20 pounds
                context += map(f"{word or kind}{side}".__add__, phrases)
    return form, context


def form_features(form: Form) -> list[str]:
    kind, word, numeral, low, high, joiner, (lead, lead_words), (tail, tail_words), touching, follows_budget = form
    bounds, bounded, digits = f"{kind} {lead} {tail}", f"{kind}{bool(lead or tail)}", str(int(high))
    shape = f"{'range' if joiner else low < high} {numeral[0].isdigit()} {numeral.isdigit()}"
    roundness = len(digits.rstrip("0")) if high % 1 == 0 else "part"
    return [
        kind, bounded, bounds, f"f {bounded} {shape}", f"f {bounds} {shape}", f"w {word}", f"w {word} {len(digits)}",
        f"s {bounded} {len(digits)} {roundness}", f"s {bounds} {len(digits)}", f"n {numeral} {word}",
        f"t {touching}", f"t {bounded} {touching}", f"e {bounded} {follows_budget}",
        f"lead {kind} {lead_words}", f"tail {kind} {tail_words}",
        *([f"j {bounded} {joiner} {high >= 1.5 * low} {low % 10 == 0 == high % 10}"] if joiner else []),
    ]  # fmt: skip


def bound_word(words: Match) -> str:
    return words[0].strip(" ,")


def bound_features(text: str, words: Match, wording: Wording) -> list[str]:
    """For telling a bound from the same word in a name: the max of "air max $100", or the 内 of 100内衣.

    The first feature is the word itself.
    """
    left, right = _sides(text, words.start(), words.end(), wording)
    own, one, next_one = bound_word(words), left[-1], right[0]
    return [
        own, f"<> {own} {not one} {not next_one} {one.isdigit()}", f"<1 {own} {one}", f"<2 {own} {one} {left[-2]}",
        f"<e {own} {one[-3:]}", f">1 {own} {next_one}", f">2 {own} {next_one} {right[1]}",
    ]  # fmt: skip


def _sides(text: str, start: int, end: int, wording: Wording) -> tuple[list[str], list[str]]:
    reach = wording.reach
    return _EDGE + _TOKEN.findall(text, max(0, start - reach), start), _TOKEN.findall(text, end, end + reach) + _EDGE
