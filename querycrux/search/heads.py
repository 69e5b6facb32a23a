"""Where a title says what its product is."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from querycrux.base.roles import PRODUCT, WANTED
from querycrux.result import Result
from querycrux.search.words import FOR, NAME, Token, cut, may_be_head, stem

if TYPE_CHECKING:
    from querycrux.model import Model

LONGEST_TITLE, _LONGEST_NAME = 300, 100  # characters
_PARSED = 3  # how much likelier a word is to be the head if the parser's central product ends in it


class Title(NamedTuple):
    text: str
    tokens: list[Token]
    result: Result  # of the product's name alone, which is quicker to parse and more like a query


def read_titles(model: "Model", titles: Iterable[str]) -> list[Title]:
    texts = [title[:LONGEST_TITLE] for title in titles]
    tokens = list(map(cut, texts))
    ends = (next((token.start for token in some if token.part != NAME), _LONGEST_NAME) for some in tokens)
    names = (text[: min(end, _LONGEST_NAME)].rstrip(" ,(|;:[-") for text, end in zip(texts, ends, strict=True))
    return list(map(Title, texts, tokens, model.parse_many(names)))


def head_priors(title: Title) -> dict[int, float]:
    """By place, how likely each token is to be the head, before anything is known of its word."""
    priors: dict[int, float] = {}
    nearness, tokens, central = 1.0, title.tokens, title.result.central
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
    spans = (span for span in result.spans if span.label == PRODUCT and span.role == WANTED)
    names = map(cut, {name: None for span in spans for name in (span.text.lower(), str(span.value))})
    return list(dict.fromkeys(stem(name[-1].text[-2:] if name[-1].is_han else name[-1].text) for name in names if name))
