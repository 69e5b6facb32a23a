"""Where a title says what its product is."""

from querycrux.base.roles import PRODUCT, WANTED
from querycrux.result import Result
from querycrux.search.words import FOR, NAME, Token, cut, may_be_head, stem

LONGEST_TITLE = 200  # characters; what comes later is seldom the product's name
_PARSED = 3  # how much likelier a word is to be the head if the parser's central product ends in it


def head_priors(tokens: list[Token], result: Result) -> dict[int, float]:
    """By place, how likely each token is to be the head, before anything is known of its word."""
    priors: dict[int, float] = {}
    nearness, central = 1.0, result.central
    for place in range(len(tokens) - 1, -1, -1):
        word, start, part, is_han = tokens[place]
        if not is_han and part != FOR and may_be_head(word):
            priors[place] = max(nearness, 0.1) if part == NAME else 0.04
            nearness /= 2.5 if part == NAME else 1
            if central and start < central.end <= start + len(word):
                priors[place] *= 1 + _PARSED * central.confidence
    return priors


def parsed_heads(result: Result) -> list[str]:
    """The stem of the last word of each wanted product's name, or its last two characters in Chinese."""
    names = (
        cut(str(name))
        for span in result.spans
        if span.label == PRODUCT and span.role == WANTED
        for name in (span.text, span.value)
    )
    return list(dict.fromkeys(stem(name[-1].text[-2:] if name[-1].is_han else name[-1].text) for name in names if name))
