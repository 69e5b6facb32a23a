"""A product export, such as Shopify's, WooCommerce's, Magento's, Medusa's or a Google Merchant feed."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from querycrux.base.errors import DataError
from querycrux.readers.cells import PLACEHOLDERS, attributes_of, categories_of, price_of, whole_number
from querycrux.readers.documents import SEVERAL, flattened
from querycrux.readers.files import UTF_8, Source, Tally
from querycrux.readers.headers import with_columns
from querycrux.readers.platforms import HEADERS, label_of, layout
from querycrux.readers.tables import table_rows

__all__ = ["PLACEHOLDERS", "Product", "product_of", "read_catalog"]

Fields = dict[str, str]  # a row's cells that are not blank

_NOT_ON_SALE = {
    *("draft", "archived", "unlisted", "proposed", "rejected", "private", "pending", "trash", "disabled", "inactive"),
    *("deleted", "下架", "已下架", "仓库中", "草稿"),
}
_UNPUBLISHED = {"0", "-1", "2", "false", "no"}
_PER_VARIANT = ("id", "sku", "barcode", "parent", "price", "sale_", "option value")


class Product(NamedTuple):
    """A product that is on sale. Variants that share its id are part of it, and the lowest of their prices stands."""

    id: str
    title: str
    categories: list[str]  # whole paths, with " > " between their steps
    category_id: str  # the shop's own id for the first of them, or "". Some exports give an id and no path
    price: float | None
    attributes: list[tuple[str, str]]  # each label with its cell, as the catalogue spells it
    codes: tuple[str, ...] = ()  # the SKUs, barcodes and part numbers of all its variants


def read_catalog(path: Path, columns: Mapping[str, str], tally: Tally, encoding: str = UTF_8) -> Iterator[Product]:
    """Bad rows are skipped and counted, and so are drafts. A file that yields no product is an error."""
    products = _products(Source(path, tally, encoding, skips_bad_rows=True), columns)
    for _, variants in groupby(products, lambda product: (product.id, product.title) if product.id else object()):
        yield _merged(list(variants))
    if not tally.read:
        raise DataError(f"{path} has no product that has a title and is on sale: {tally}")


def product_of(row: Mapping[str, Any], columns: Mapping[str, str] = {}) -> Product:
    """The product in one row, a dict under any headers that a catalogue may have. It may be a draft, or untitled."""
    cells = flattened(row)
    names, values, named = tuple(cells), [*cells.values(), ""], tuple(columns.items())
    places = _places(names, named) or _places((*names, "title"), named)
    return _product({field: text for field, at in places.items() if (text := values[at].strip())})


@lru_cache(maxsize=100)
def _places(names: tuple[str, ...], columns: tuple[tuple[str, str], ...]) -> dict[str, int]:
    return layout(names, with_columns(HEADERS, dict(columns)))


def _products(source: Source, columns: Mapping[str, str]) -> Iterator[Product]:
    tally = source.tally
    for number, fields in _whole_rows(source, columns):
        if "title" not in fields:
            tally.skip("no title", number)
        elif not _is_on_sale(fields):
            tally.skip("a draft, or not on sale", number)
        else:
            tally.read += 1
            product = _product(fields)
            if product.price is None and "price" in fields:
                tally.skip("only the price, which is no amount above 0, or is unclear as 1.299 is", number)
            for field, name in fields.items():
                if field.startswith("option name") and name != "Title" and not label_of(name):
                    tally.note_columns([f"option {name}"], {})
            yield product


def _whole_rows(source: Source, columns: Mapping[str, str]) -> Iterator[tuple[int, Fields]]:
    """Shopify gives what variants share on a product's first row only, and WooCommerce on their parent's."""
    headers = with_columns(HEADERS, columns)
    parents: dict[str, Fields] = {}
    above: Fields = {}
    for number, cells in table_rows(source, headers, partial(layout, headers=headers)):
        fields = {field: text for field, cell in cells.items() if (text := cell.strip())}
        is_variant = fields.get("handle") == above.get("handle") and ("handle" in fields or "option value#1" in fields)
        if "store_view" in fields and fields.get("sku") == above.get("sku"):
            source.tally.skip("a store view's wording of the product above", number)
            continue
        if is_variant and "title" not in fields:
            fields = _shared(above) | {"id": above.get("id", "")} | fields
        elif "parent" in fields:
            parent = parents.get(fields["parent"], {})
            fields = parent | fields if _is_on_sale(parent) else fields | parent
        elif "parent" in cells:
            parents |= dict.fromkeys([fields.get("sku", ""), f"id:{fields.get('id')}"], _shared(fields))
        above = fields
        yield number, fields


def _shared(fields: Fields) -> Fields:
    return {field: cell for field, cell in fields.items() if not field.startswith(_PER_VARIANT)}


def _is_on_sale(fields: Fields) -> bool:
    if "status" in fields:  # a Shopify product may be active, and published only in a storefront of the shop's own
        return fields["status"].lower() not in _NOT_ON_SALE
    return whole_number(fields.get("published", "").lstrip("'")).lower() not in _UNPUBLISHED


def _product(fields: Fields) -> Product:
    own_id = whole_number(fields.get("id", "")) or fields.get("handle") or fields.get("sku", "")
    # A sale with an end may be over, and its date is written in the shop's own order of day and month.
    sale_price = price_of(fields["sale_price"]) if "sale_price" in fields and "sale_end" not in fields else None
    price = sale_price or price_of(fields.get("price", ""))
    title = fields.get("title", "").partition(SEVERAL)[0]
    codes = tuple(
        code
        for field in ("sku", "barcode", "part_number")
        if field in fields
        for code in fields[field].lstrip("'").split(SEVERAL)
    )
    return Product(own_id, title, *categories_of(fields), price, attributes_of(fields), codes)


def _merged(variants: list[Product]) -> Product:
    if len(variants) == 1:
        return variants[0]
    return variants[0]._replace(
        categories=list(dict.fromkeys(path for variant in variants for path in variant.categories)),
        price=min((variant.price for variant in variants if variant.price is not None), default=None),
        attributes=list(dict.fromkeys(pair for variant in variants for pair in variant.attributes)),
        codes=tuple(dict.fromkeys(code for variant in variants for code in variant.codes)),
    )
