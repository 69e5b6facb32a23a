"""The lexicon's terms, from the shop's own lists, its catalogue and a starter."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import inflection
import pyarrow as pa
import pyarrow.compute as pc

from querycrux.base.roles import CATEGORY, PRODUCT
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import PLACEHOLDERS
from querycrux.readers.lexicons import MAX_TERM_LENGTH
from querycrux.text.normalize import match_key, normalize
from querycrux.training.catalog.names import singular, steps_of, things_in
from querycrux.training.catalog.values import value_terms, with_spellings


def shop_terms(listed: Sequence[Term], products: pa.Table, starter: Sequence[Term]) -> list[Term]:
    """In order of authority: the shop's lexicons, its catalogue's values, the starter's, then categories' names."""
    paths = [term.text for term in chain(listed, starter) if term.label == CATEGORY]
    own = [term._replace(own=True) for term in chain(listed, value_terms(products))]
    terms = [term for term in (*own, *starter) if term.label != CATEGORY and match_key(term.text)]
    terms += _inflected(terms)
    for name in category_terms([*_paths(products), *paths]):
        terms += [name, *_inflected([name])]
    return with_spellings(_with_shop_values(terms), products, starter)


def catalog_terms(products: pa.Table) -> list[Term]:
    return category_terms(_paths(products)) + value_terms(products)


def _paths(products: pa.Table) -> list[str]:
    return pc.unique(pc.list_flatten(products["categories"])).to_pylist()


def category_terms(paths: Iterable[str]) -> list[Term]:
    """The last step of each path, and the things that it lists, are products.

    They only help to find spans. Which category a span means is judged from the whole query, so they carry no id.
    """
    names = dict.fromkeys(name for path in paths for leaf in steps_of(path)[-1:] for name in (leaf, *things_in(leaf)))
    return [
        Term(name, PRODUCT, normalize(name).lower())
        for name in names
        if 1 < len(match_key(name)) <= MAX_TERM_LENGTH and name.lower() not in PLACEHOLDERS and not name.isdigit()
    ]


def plurals_apart(terms: Iterable[Term]) -> set[str]:
    """Plurals that are another thing than their singular, as "glasses" is: both are listed in their own right."""
    listed = {(term.label, key) for term in terms if (key := match_key(term.text)) == match_key(term.value)}
    names = {name for _, name in listed}
    words = (name for label, name in listed if label == PRODUCT and name.isascii() and name.endswith("s"))
    return {word for word in words if singular(word) != word and singular(word) in names}


def _inflected(terms: list[Term]) -> list[Term]:
    """English products in their other number, unless that word is listed in its own right, as "glass" is."""
    listed = {(match_key(term.text), term.own) for term in terms}
    apart = plurals_apart(term for term in terms if not term.own) if len(terms) > 1 else ()
    forms = [
        term._replace(text=inflect(term.text))
        for term in terms
        if term.label == PRODUCT and term.text.isascii() and re.search(r"[a-zA-Z]{3}$", term.text)
        for inflect in (inflection.pluralize, _regular_plural, singular)
    ]
    return [form for form in forms if (key := match_key(form.text), form.own) not in listed and key not in apart]


def _regular_plural(name: str) -> str:
    """The library's rules go by endings, and make "ottomen" and "blice"."""
    return name if re.search(r"([sxz]|[cs]h|[^aeiou]y)$", name, re.IGNORECASE) else name + "s"


def _with_shop_values(terms: list[Term]) -> list[Term]:
    """Every alias of a value that the shop has takes the shop's spelling and id: 耐克 follows Nike to NIKE."""
    shop = {(term.label, match_key(term.text)): term for term in reversed(terms) if term.own}
    by_alias = {
        (term.label, match_key(term.value)): shop[key]
        for term in reversed(terms)
        if not term.own and (key := (term.label, match_key(term.text))) in shop
    }
    resolved: dict[tuple[str, str], Term] = {}
    for term in terms:
        key, value = (term.label, match_key(term.text)), (term.label, match_key(term.value))
        ruling = shop.get(key) or shop.get(value) or by_alias.get(value) or term
        ruling = shop.get((ruling.label, match_key(ruling.value)), ruling) if ruling.id is None else ruling
        resolved.setdefault(key, ruling._replace(text=term.text))
    return sorted(resolved.values(), key=lambda term: term.label != PRODUCT)
