"""What a catalogue's cells say: category paths, attribute values and prices."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from querycrux.readers.documents import SEVERAL
from querycrux.readers.platforms import ATTRIBUTES, label_of

_BLANKS = {"", "-", "n/a", "na", "none", "null", "无"}
PLACEHOLDERS = _BLANKS | {"other", "others", "generic", "其他", "其它", "无品牌"}
_NO_CATEGORIES = _BLANKS | {"uncategorized", "uncategorised", "未分类", "default category"}
# WooCommerce's and Magento's types say how a product is sold, and not what it is.
_WAYS_OF_SELLING = re.compile(
    "(simple|variable|variation|grouped|external|virtual|downloadable|configurable|bundle|giftcard)(,.*)?"
)
_CATEGORY_FIELDS = ("category", "categories", "categories#magento", "type", "taxonomy", "google_category")
_CATEGORY_ID = re.compile(r"gid://\S+|pcat_\w+|[a-z]{2}(-\d+)+|\d+")
_AMOUNT = re.compile(
    r"(?:(?P<whole>[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}(?:(?P=mark)\d{3})*(?![\dE])|\d+)|(?<![a-zA-Z])(?=\.\d))"
    r"(?:[.,](?P<decimals>\d+))?(?P<exponent>E\+0?\d\b)?(?P<myriad>万)?"
)


def whole_number(cell: str) -> str:
    """pandas writes 12.0 for 12 in any column that has a gap."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].lstrip("-").isdigit() else cell


def categories_of(fields: Mapping[str, str]) -> tuple[list[str], str]:
    """The paths in the best column that has any, and the shop's id for the first."""
    own_id = whole_number(fields.get("category_id", ""))
    cells = [(field, fields[field]) for field in _CATEGORY_FIELDS if field in fields]
    for field, cell in cells:
        if paths := _paths(field, cell):
            return list(paths), own_id
    # A number under a taxonomy's header is Google's, and means nothing to the shop's own search.
    own = (cell for field, cell in cells if field == "category" or not cell.isdigit())
    return [], own_id or next(filter(_CATEGORY_ID.fullmatch, own), "")


@lru_cache(maxsize=20_000)
def _paths(field: str, cell: str) -> tuple[str, ...]:
    if field == "type" and _WAYS_OF_SELLING.fullmatch(cell):
        return ()
    if field == "categories#magento":
        root = re.escape(cell.partition("/")[0])
        listed = [re.split(r"(?<!\\)/", path) for path in re.split(rf",(?!\s)|,\s+(?={root}/)", cell)]
        listed = [steps[1:] or steps for steps in listed]  # a path starts at the store's root, which no shopper sees
    else:
        written = _listed(cell) if field == "categories" else re.sub(r"^\d+ - (?=.*>)", "", cell).split(SEVERAL)
        listed = [re.split(r"[>＞›»]", path) for path in written]
    joined = (" > ".join(filter(None, map(str.strip, steps))) for steps in listed)
    paths = dict.fromkeys(path.replace("\\/", "/").replace("&amp;", "&") for path in joined)
    return tuple(
        path
        for path in paths
        if path.lower() not in _NO_CATEGORIES and not _CATEGORY_ID.fullmatch(path)
        if not any(other.startswith(f"{path} > ") for other in paths)
    )


def attributes_of(fields: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each label with each of its values, once."""
    return [pair for pair in dict.fromkeys(_attributes(fields)) if pair[1].lower() not in PLACEHOLDERS]


def _attributes(fields: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for field, cell in fields.items():
        label, _, form = field.partition("#")
        if label == "option value":
            label = label_of(fields.get(f"option name#{form.removeprefix('list')}", ""))
        if label in ("attributes", "variations"):
            yield from _magento_pairs(cell)
        elif label in ATTRIBUTES:
            split = _handles if form.startswith("metafield") else _listed if form.startswith("list") else None
            yield from (
                (label, value.rpartition(" > ")[2]) for value in (split(cell) if split else cell.split(SEVERAL))
            )


def _listed(cell: str) -> list[str]:
    """WooCommerce's lists, where a backslash comes before a comma that is part of a name."""
    parts = cell.split(SEVERAL) if SEVERAL in cell else re.split(r"(?<!\\),|\|", cell)
    return [part.strip().replace("\\,", ",") for part in parts]


def _handles(cell: str) -> list[str]:
    """A Shopify metafield lists handles, such as navy-blue, or references that say nothing."""
    parts = [
        re.sub(r"^shopify--[\w-]+\.", "", part.strip()) for part in re.split("[;\n]", cell) if "gid://" not in part
    ]
    return [re.sub("(?<=[a-z]{2})-(?=[a-z]{2})", " ", part) if part.islower() else part for part in parts]


def _magento_pairs(cell: str) -> Iterator[tuple[str, str]]:
    for pair in re.split(r"[,|]\s*(?=\w+=)", cell):
        name, _, values = pair.partition("=")
        if label := label_of(name):
            unquoted = (re.sub(r'^"(.*)"$', r"\1", value.strip()).replace('""', '"') for value in values.split("|"))
            yield from ((label, value) for value in unquoted)


@lru_cache(maxsize=20_000)
def price_of(cell: str) -> float | None:
    """The first amount in a cell. A lone point before three digits may part thousands or decimals, so it gives None."""
    if not (found := _AMOUNT.search(unicodedata.normalize("NFKC", cell[:40]))) or re.fullmatch(
        r"[1-9]\d{0,2}\.\d{3}", found[0]
    ):
        return None
    whole = "".join(filter(str.isdecimal, found["whole"] or "0"))
    amount = float(f"{whole}.{found['decimals'] or 0}{found['exponent'] or ''}")
    return amount * (10_000 if found["myriad"] else 1) or None  # exports write 0 where there is no price
