"""How each shop platform heads the columns of its product export."""

import re
from collections.abc import Sequence
from functools import lru_cache

from querycrux.readers.headers import Headers, plain, positions

ATTRIBUTES = {
    "brand": ["brand", "brands", "vendor", "品牌", "品牌名称", "manufacturer", "brand name", "product brand"],
    "color": ["color", "colour", "颜色", "颜色分类", "colors", "colours", "顏色"],
    "material": ["material", "fabric", "材质", "面料", "product material", "variant material", "materials", "材質"],
    "audience": ["audience", "gender", "google shopping / gender", "适用人群", "性别", "target gender"],
    "size": ["size", "尺码", "尺寸", "规格", "sizes"],
    "model": ["model", "型号"],
}
HEADERS = {
    "title": [
        *("title", "标题", "商品标题", "商品名称", "宝贝标题", "name", "product name", "product title", "名称"),
        *("宝贝名称", "产品名称", "商品名稱", "item name"),
    ],
    "id": ["id", "product id", "item id", "商品id", "宝贝id", "商品编号", "商品编码", "objectid"],
    "handle": ["handle", "url handle", "product handle"],  # shared by the rows of one product
    "sku": ["sku", "variant sku", "货号", "商家编码"],
    "barcode": ["barcode", "variant barcode", "gtin*", "ean", "upc", "isbn", "条码", "条形码", "商品条码"],
    "part_number": ["mpn", "part number", "google shopping / mpn", "google shopping / manufacturer part number"],
    "parent": ["parent", "父级"],
    "category": [
        *("category", "类目", "分类", "品类", "类目名称", "商品分类", "category name", "category path", "商品类目"),
        *("product category 1 name", "product category name 1"),
    ],
    "categories": ["categories"],
    "type": ["product type", "type", "custom product type"],
    "taxonomy": ["product category", "standardized product type", "product category 1"],
    "google_category": ["google product category", "google shopping / google product category"],
    "category_id": ["category id", "类目id", "分类id", "品类id", "类目编号", "cid", "product category id 1"],
    "status": ["status", "product status", "状态", "商品状态"],
    "published": ["published", "published on online store", "product online", "已发布"],
    "price": [
        *(
            "price",
            "variant price",
            "regular price",
            "价格",
            "售价",
            "一口价",
            "商品价格",
            "销售价",
            "单价",
            "常规售价",
        ),
        *("variant price usd", "price usd", "variant price ???", "variant price *]", "price ???"),
    ],
    "sale_price": ["sale price", "special price", "促销价格", "促销价"],
    "sale_end": ["date sale price ends", "special price to date", "sale price effective date"],
    "store_view": ["store view code"],
    "attributes": ["additional attributes"],
    "variations": ["configurable variations"],
    **ATTRIBUTES,
}
# Either platform's own columns show how its categories are written.
_WOOCOMMERCE = {plain(name) for name in ("regular price", "visibility in catalog", "常规售价")}
_MAGENTO = {
    plain(name) for name in ("attribute_set_code", "store_view_code", "additional_attributes", "product_websites")
}
_OPTION = re.compile(
    r"(?:variant)?(?:option|(?P<woocommerce>attribute|属性))(?P<number>\d+)(?:(?P<name>name|名称)|value|值)"
)
_LABELS = {plain(alias): label for label, aliases in ATTRIBUTES.items() for alias in aliases}


def layout(names: Sequence[str], headers: Headers) -> dict[str, int]:
    """Where each field is. After a #, a field's name says how its cells are written, and which of several it is."""
    if not (found := positions(names, headers)):
        return {}
    keys = set(map(plain, names))
    if "category" in found and keys & _WOOCOMMERCE:  # in Chinese, the header has no plural
        found["categories"] = found.pop("category")
    if "categories" in found:
        found.pop("type", None)  # simple, variable or bundle
        if keys & _MAGENTO:
            found["categories#magento"] = found.pop("categories")
    fields = {at: field for field, at in found.items()}
    for at, name in enumerate(names):
        key = plain(name)
        if option := _OPTION.fullmatch(key):
            part = "name#" if option["name"] else "value#list" if option["woocommerce"] else "value#"
            fields.setdefault(at, f"option {part}{option['number']}")
        elif "metafields." in name.lower() and (label := label_of(name.partition("(")[0])):
            fields[at] = f"{label}#metafield{at}"
        elif (label := _LABELS.get(key, "")) and fields.get(at, label) == label:
            fields[at] = f"{label}#{'list' * key.endswith('s')}{at}"
    return {field: at for at, field in fields.items()}


@lru_cache(maxsize=1000)
def label_of(name: str) -> str:
    """The attribute that an option's name stands for, such as size for "Shoe size" and WooCommerce's pa_size."""
    return _LABELS.get(plain(name)) or _LABELS.get(plain(re.split(r"[\s_-]", name.strip())[-1]), "")
