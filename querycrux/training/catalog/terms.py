"""The lexicon's terms, from the shop's own lists, its catalogue and a starter."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import inflection
import pyarrow as pa

from querycrux.base.roles import CATEGORY, PRODUCT
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import PLACEHOLDERS
from querycrux.readers.lexicons import MAX_TERM_LENGTH
from querycrux.text.normalize import match_key


def shop_terms(listed: Sequence[Term], products: pa.Table, starter: Sequence[Term]) -> list[Term]:
    """In order of authority: the shop's lexicons, its catalogue, then the starter's."""
    own = [term._replace(own=True) for term in chain(_expanded(listed), catalog_terms(products))]
    terms = [term for term in (*own, *_expanded(starter)) if match_key(term.text)]
    return _with_shop_spellings(terms + _inflected(terms))


def _expanded(terms: Sequence[Term]) -> Iterable[Term]:
    return chain(*(category_terms(term.text, term.id) if term.label == CATEGORY else [term] for term in terms))


def catalog_terms(products: pa.Table) -> list[Term]:
    """Commonest first, so that the usual spelling of a brand is the one that stands."""
    rows = zip(products["categories"].to_pylist(), products["category_id"].to_pylist(), strict=True)
    categories = Counter((path, own_id) for paths, own_id in rows for path in paths)
    terms = [term for (path, own_id), _ in categories.most_common() for term in category_terms(path, own_id or None)]
    terms.sort(key=lambda term: term.text != term.value)  # a category's whole name outranks part of another's
    cells = Counter((pair["label"], pair["cell"]) for pairs in products["attributes"].to_pylist() for pair in pairs)
    for (label, cell), _ in cells.most_common():
        if label == "brand":  # Nike/耐克 and 耐克（NIKE） are one brand in two spellings
            names = re.split(r"[/(（)）]", cell) if not cell.isascii() else []
            terms += [Term(name.strip(), label, cell) for name in dict.fromkeys([cell, *names])]
        else:
            names = [cell] if label in ("size", "model") else re.split(r"[/;,，；、|]", cell)
            terms += [Term(name.strip(), label, name.strip()) for name in names]
    return [
        term
        for term in terms
        if term.text.lower() not in PLACEHOLDERS and len(term.text) <= MAX_TERM_LENGTH
        if term.label == "size" or not term.text.isdigit()
    ]


def category_terms(category: str, own_id: str | None) -> list[Term]:
    """The last step of a category path is a product, and so is each name in one like "Shirts & Tops"."""
    leaf = re.split(r"[>＞›»]", category)[-1].strip()
    names = [name.strip() for name in re.split(r"[/、,，]|\s(?:&|and)\s", leaf)]
    # In "Salt & Pepper Shakers" the first name is no product, and nothing but its length shows that.
    parts = [name for name in names if len(name) > 1 and name.count(" ") >= names[-1].count(" ")]
    return [Term(name, PRODUCT, leaf, own_id) for name in dict.fromkeys([leaf, *parts]) if name]


def _inflected(terms: list[Term]) -> list[Term]:
    """English products in their other number, unless that word is listed in its own right, as "glass" is."""
    listed = {(match_key(term.text), term.own) for term in terms}
    forms = [
        term._replace(text=inflect(term.text))
        for term in terms
        if term.label == PRODUCT and term.text.isascii() and re.search(r"[a-zA-Z]{3}$", term.text)
        for inflect in (inflection.pluralize, inflection.singularize)
    ]
    return [form for form in forms if (match_key(form.text), form.own) not in listed]


def _with_shop_spellings(terms: list[Term]) -> list[Term]:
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
