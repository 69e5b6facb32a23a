"""A product export, such as Shopify's or a Google Merchant feed: its terms and its titles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from querycrux.lexicon.terms import Term
from querycrux.readers.files import Tally
from querycrux.readers.lexicons import MAX_TERM_LENGTH, category_terms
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
    **ATTRIBUTES,
    **{f"{option} {part}": [f"{option} {part}"] for option in _OPTIONS for part in ("name", "value")},
}
_PLACEHOLDERS = {"", "-", "n/a", "na", "none", "null", "other", "others", "generic", "无", "其他", "其它", "无品牌"}


class Catalog:
    """Iterate over it for the titles. `terms` is then complete."""

    def __init__(self, path: Path, columns: Mapping[str, str], tally: Tally) -> None:
        self._path, self._columns, self._tally = path, columns, tally
        self._categories: Counter[tuple[str, str]] = Counter()
        self._attributes: Counter[tuple[str, str]] = Counter()

    def __iter__(self) -> Iterator[str]:
        options: dict[str, str] = {}
        for _, fields in read_table(self._path, with_columns(HEADERS, self._columns), self._tally):
            self._tally.read += 1
            taxonomy, own_id = fields.get("taxonomy", "").strip(), fields.get("category_id", "").strip()
            if taxonomy.isdigit():
                taxonomy, own_id = "", own_id or taxonomy
            self._categories[fields.get("category", "").strip() or taxonomy, own_id] += 1
            self._attributes.update((label, fields[label]) for label in ATTRIBUTES if label in fields)
            for option in _OPTIONS:
                # Shopify names a product's options on its first row only.
                if name := fields.get(f"{option} name", "").strip().lower():
                    options[option] = next((label for label, usual in ATTRIBUTES.items() if name in usual), "")
                if options.get(option):
                    self._attributes[options[option], fields.get(f"{option} value", "")] += 1
            if title := fields["title"].strip():
                yield title

    @property
    def terms(self) -> list[Term]:
        """Commonest first, so that the usual spelling of a brand is the one that stands."""
        terms = [
            term
            for (category, own_id), _ in self._categories.most_common()
            for term in category_terms(category, own_id or None)
        ]
        terms.sort(key=lambda term: term.text != term.value)  # a category's whole name outranks part of another's
        for (label, cell), _ in self._attributes.most_common():
            if cell.strip().lower() in _PLACEHOLDERS:
                continue
            if label == "brand":  # Nike/耐克 and 耐克（NIKE） are one brand in two spellings
                names = re.split(r"[/(（)）]", cell) if not cell.isascii() else []
                terms += [Term(name.strip(), label, cell.strip()) for name in dict.fromkeys([cell, *names])]
            else:
                names = [cell] if label in ("size", "model") else re.split(r"[/;,，；、|]", cell)
                terms += [Term(name.strip(), label, name.strip()) for name in names]
        return [
            term
            for term in terms
            if term.text.lower() not in _PLACEHOLDERS and len(term.text) <= MAX_TERM_LENGTH
            if term.label == "size" or not term.text.isdigit()
        ]
