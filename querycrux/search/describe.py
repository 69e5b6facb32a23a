"""The understanding of a query, applied to a product, so that the two can be matched."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from querycrux.base.batching import batched
from querycrux.base.errors import QueryError
from querycrux.languages.en.searching import LINKS
from querycrux.languages.units import SIZES, in_base
from querycrux.quantities.amounts import stated_measures
from querycrux.readers.catalog import Product, product_of
from querycrux.search.fields import measure_key
from querycrux.search.heads import Title, head_priors, parsed_heads, read_titles
from querycrux.search.vocabulary import EMPTY
from querycrux.search.words import FOR, NAME, cut, stem
from querycrux.text.normalize import normalize

if TYPE_CHECKING:
    from querycrux.model import Model

Description = dict[str, Any]
WORD_PARTS = ("head", "parsed", "fits", "words", "about")
NUMBER_PARTS = ("price", *dict.fromkeys(measure_key(base) for base, _ in SIZES.values()))
_RUNNER_UP = 0.5  # a second head is listed if it is this near to the first in likelihood


def description_mapping() -> dict[str, Any]:
    """The Elasticsearch or OpenSearch mapping of the field that holds each product's description."""
    words = {part: {"type": "keyword", "doc_values": False} for part in WORD_PARTS}
    # Not dynamic, so that a part that a later release adds is stored and ignored.
    return {
        "type": "object",
        "dynamic": False,
        "properties": words | {part: {"type": "float"} for part in NUMBER_PARTS},
    }


def describe(model: "Model", products: Iterable[Mapping[str, Any]]) -> list[Description]:
    """A JSON object for each of the catalogue's rows. It is empty for a row without a title."""
    if isinstance(products, str | Mapping):
        raise QueryError("describe takes a list of products, each a dict such as {'title': 'Phone case'}")
    return [found for rows in batched(products, 1024) for found in describe_products(model, list(map(_product, rows)))]


def describe_products(model: "Model", products: Sequence[Product]) -> list[Description]:
    if not model.domain.is_shop:
        raise QueryError("only a shop's model describes products, and this one fills slots")
    titles = read_titles(model, (product.title for product in products))
    return [_description(*both, model.manifest["language"]) for both in zip(products, titles, strict=True)]


def _description(product: Product, title: Title, language: str) -> Description:
    text, tokens, result = title
    if not tokens:
        return {}
    vocabulary, stems = result.ranking or EMPTY, [stem(token.text) for token in tokens]
    heads = {place: prior * vocabulary.get(stems[place]).headship for place, prior in head_priors(title).items()}
    least = max(heads.values(), default=0) * _RUNNER_UP
    spelled = [
        (token, key) for token, key in zip(tokens, stems, strict=True) if not (token.is_han or token.text in LINKS)
    ]
    name = [key for token, key in spelled if token.part == NAME]
    parts: dict[str, list[Any]] = {
        "head": [stems[place] for place in sorted(heads, key=heads.__getitem__, reverse=True) if heads[place] >= least],
        "parsed": parsed_heads(result),
        "fits": [key for token, key in spelled if token.part == FOR and key not in name],
        "words": [token.text for token, _ in spelled],
        "about": _stems_in(" ".join(product.categories)),
    }
    for *_, unit, amount in stated_measures(normalize(text), language):
        base, size = in_base(unit, amount)
        if size < 1e30:  # the engines' floats end soon after
            parts.setdefault(measure_key(base), []).append(float(size))
    description: Description = {part: list(dict.fromkeys(found)) for part, found in parts.items() if found}
    return description if product.price is None else description | {"price": float(product.price)}


@lru_cache(maxsize=10_000)
def _stems_in(cells: str) -> list[str]:
    return [stem(token.text) for token in cut(cells) if not (token.is_han or token.text in LINKS)]


def _product(row: Mapping[str, Any]) -> Product:
    if not isinstance(row, Mapping):
        raise QueryError(f"a product must be a dict such as {{'title': 'Phone case'}}, not {type(row).__name__}")
    return product_of(row)
