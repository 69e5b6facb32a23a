"""A product export, such as Shopify's or a Google Merchant feed: its terms and its titles."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from querycrux.readers.files import Tally
from querycrux.readers.logs import with_columns
from querycrux.readers.tables import read_table

_OPTIONS = ("option1", "option2", "option3")
ATTRIBUTES = {
    "brand": ["brand", "vendor", "品牌", "品牌名称", "manufacturer"],
    "color": ["color", "colour", "颜色", "颜色分类"],
    "material": ["material", "fabric", "材质", "面料"],
    "audience": ["audience", "gender", "google shopping / gender", "适用人群", "性别"],
    "size": ["size", "尺码", "尺寸", "规格"],
    "model": ["model", "型号"],
}
HEADERS = {
    "title": ["title", "标题", "商品标题", "商品名称", "宝贝标题", "name", "product name", "product title", "名称"],
    "category": ["category", "类目", "分类", "品类", "类目名称", "商品分类", "category name", "product type", "type"],
    "taxonomy": ["product category", "google product category", "google shopping / google product category"],
    "category_id": ["category id", "类目id", "分类id", "品类id", "类目编号", "cid"],
    "id": ["id"],
    **ATTRIBUTES,
    **{f"{option} {part}": [f"{option} {part}"] for option in _OPTIONS for part in ("name", "value")},
}
PLACEHOLDERS = {"", "-", "n/a", "na", "none", "null", "other", "others", "generic", "无", "其他", "其它", "无品牌"}


class Product(NamedTuple):
    """A row of a catalogue that is on sale. A variant's row may have no title."""

    id: str
    title: str
    categories: list[str]  # whole paths, with " > " between their steps
    category_id: str  # the shop's own id for the first of them, or ""
    price: float | None
    attributes: list[tuple[str, str]]  # each label with its cell, as the catalogue spells it


def read_catalog(path: Path, columns: Mapping[str, str], tally: Tally) -> Iterator[Product]:
    options: dict[str, str] = {}
    for _, fields in read_table(path, with_columns(HEADERS, columns), tally):
        tally.read += 1
        category = fields.get("category", "").strip() or fields.get("taxonomy", "").strip()
        cells = [(label, fields[label].strip()) for label in ATTRIBUTES if label in fields]
        for option in _OPTIONS:
            # Shopify names a product's options on its first row only.
            if name := fields.get(f"{option} name", "").strip().lower():
                options[option] = next((label for label, usual in ATTRIBUTES.items() if name in usual), "")
            if options.get(option):
                cells.append((options[option], fields.get(f"{option} value", "").strip()))
        steps = [step.strip() for step in re.split(r"[>＞›»]", category)]
        categories = [" > ".join(steps)] if category and not category.isdigit() else []
        attributes = [(label, cell) for label, cell in cells if cell.lower() not in PLACEHOLDERS]
        own_id = fields.get("category_id", "").strip()
        yield Product(fields.get("id", "").strip(), fields["title"].strip(), categories, own_id, None, attributes)
