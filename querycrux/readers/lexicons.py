"""Lexicons: a list of products, a table of term, label and value, or a Google or Shopify taxonomy."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.base.roles import CATEGORY, PRICE, PRODUCT
from querycrux.catalog.terms import Term
from querycrux.readers.files import UTF_8, Tally
from querycrux.readers.tables import read_table
from querycrux.text.normalize import match_key

HEADERS = {
    "term": ["term", "词", "词条", "product", "products", "商品", "name"],
    "label": ["label", "标签", "类型", "type"],
    "value": ["value", "标准词", "canonical"],
    "id": ["id"],
}
MAX_TERM_LENGTH = 60
_SHOP_LABELS = {label: label for label in (PRODUCT, PRICE, "brand", "color", "material", "audience", "size", "model")}
_SHOP_LABELS |= {"colour": "color"}
_TAXONOMY_LINE = re.compile(r"(?:(?P<id>gid://\S+|\d+)\s+[-–—:]\s+)?(?P<path>.+)")


@lru_cache(maxsize=1000)
def usual_label(label: str) -> str:
    """A shop's label as the starters spell it, whether a file has PRODUCT or Colour. Any other stays as it is."""
    return _SHOP_LABELS.get(match_key(label).rstrip(".")) or unicodedata.normalize("NFC", label.strip())


def read_lexicon(path: Path, tally: Tally, encoding: str = UTF_8) -> Iterator[Term]:
    for number, fields in read_table(path, HEADERS, tally, encoding):
        text, label = fields["term"].strip(), fields.get("label", PRODUCT).strip()
        if text.startswith("# ") or text == "#":
            continue
        if not text:
            tally.skip("no term", number)
            continue
        if not label:
            raise DataError(f"{path}, row {number}: the term has no label: give it one, such as product or brand")
        own_id = fields.get("id", "").strip() or None
        if "label" not in fields and (line := _TAXONOMY_LINE.fullmatch(text)) and (line["id"] or ">" in text):
            terms = [Term(line["path"], CATEGORY, line["path"], line["id"] or own_id)]
        else:
            value = fields.get("value", "").strip() or text
            terms = [Term(text, usual_label(label), value, own_id)]
        if usable := [term for term in terms if term.label == CATEGORY or len(term.text) <= MAX_TERM_LENGTH]:
            tally.read += 1
            yield from usable
        else:
            tally.skip(f"over {MAX_TERM_LENGTH} characters", number)
