"""Lexicons: a list of products, a table of term, label and value, or a Google or Shopify taxonomy."""

import re
from collections.abc import Iterator
from pathlib import Path

from querycrux.errors import DataError
from querycrux.lexicon.terms import Term
from querycrux.readers.files import Tally
from querycrux.readers.tables import read_table
from querycrux.roles import PRODUCT
from querycrux.text.normalize import identity

HEADERS = {
    "term": ["term", "词", "词条", "product", "products", "商品", "name"],
    "label": ["label", "标签", "类型", "type"],
    "value": ["value", "标准词", "canonical"],
    "id": ["id"],
}
MAX_TERM_LENGTH = 60
_SHOP_LABELS = {label: label for label in (PRODUCT, "brand", "color", "material", "audience", "size", "model")}
_SHOP_LABELS |= {"colour": "color"}
_TAXONOMY_LINE = re.compile(r"(?:(?P<id>gid://\S+|\d+)\s+[-:]\s+)?(?P<path>.+)")


def read_lexicon(path: Path, tally: Tally) -> Iterator[Term]:
    for number, fields in read_table(path, HEADERS, tally):
        text, label = fields["term"].strip(), fields.get("label", PRODUCT).strip()
        if text.startswith("# ") or text == "#":
            continue
        if not text:
            tally.skip("no term", number)
            continue
        if not label:
            raise DataError(f"{path}, row {number}: {text!r} has no label: give it one, such as product or brand")
        own_id = fields.get("id", "").strip() or None
        if "label" not in fields and (line := _TAXONOMY_LINE.fullmatch(text)) and (line["id"] or ">" in text):
            terms = category_terms(line["path"], line["id"] or own_id)
        else:
            value = fields.get("value", "").strip() or text
            terms = [Term(text, _SHOP_LABELS.get(identity(label).rstrip("."), label), value, own_id)]
        if usable := [term for term in terms if len(term.text) <= MAX_TERM_LENGTH]:
            tally.read += 1
            yield from usable
        else:
            tally.skip(f"over {MAX_TERM_LENGTH} characters", number)


def category_terms(category: str, own_id: str | None) -> list[Term]:
    """The last step of a category path is a product, and so is each name in one like "Shirts & Tops"."""
    leaf = re.split(r"[>＞›»]", category)[-1].strip()
    names = [name.strip() for name in re.split(r"[/、,，]|\s(?:&|and)\s", leaf)]
    # In "Salt & Pepper Shakers" the first name is no product, and nothing but its length shows that.
    parts = [name for name in names if len(name) > 1 and name.count(" ") >= names[-1].count(" ")]
    return [Term(name, PRODUCT, leaf, own_id) for name in dict.fromkeys([leaf, *parts]) if name]
