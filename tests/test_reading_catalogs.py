import json

import pytest

from querycrux.base.errors import DataError
from querycrux.readers.catalog import Product, product_of, read_catalog
from querycrux.readers.files import Tally
from tests.projects import write


def products(folder, *lines, name="products.csv", **columns):
    return list(read_catalog(write(folder / name, *lines), columns, Tally()))


SHOPIFY = [
    "Handle,Title,Body (HTML),Vendor,Product Category,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price,"
    "Color (product.metafields.shopify.color-pattern),Footwear material (product.metafields.shopify.footwear-material),"
    "Google Shopping / Google Product Category,Status",
    'clog,Garden Clog,"<p>Soft,\nlight</p>",Acme,Apparel > Shoes,,Shoe size,38,'
    "C38,30.00,navy-blue; red,rubber,187,active",
    "clog,,,,,,,39,C39,25.50,,,,",
    "old,Old Boot,,Bygone,Apparel > Boots,,Color,Puce,B1,9.00,,,,archived",
    "old,,,,,,,Ecru,B2,9.00,,,,",
    "mug,Big Mug,,Acme,Uncategorized,,Title,Default Title,M1,8.00,gid://shopify/Metaobject/1,,2169,active",
    "jug,Tall Jug,,Acme,hg-11-10,,Title,Default Title,J1,12.00,,,,active",
]


def test_shopify_gives_one_product_for_its_variants_and_none_for_an_archived_one(tmp_path):
    clog, mug, jug = products(tmp_path, *SHOPIFY)
    assert clog[:5] == ("clog", "Garden Clog", ["Apparel > Shoes"], "", 25.5)
    assert sorted(clog.attributes) == [
        *(("brand", "Acme"), ("color", "navy blue"), ("color", "red")),
        *(("material", "rubber"), ("size", "38"), ("size", "39")),
    ]
    assert mug == Product("mug", "Big Mug", [], "", 8.0, [("brand", "Acme")], ("M1",))
    assert clog.codes == ("C38", "C39")
    assert (jug.categories, jug.category_id) == ([], "hg-11-10")


def test_variants_stay_apart_where_each_has_an_id(tmp_path):
    found = products(tmp_path, *SHOPIFY[:3], id="Variant SKU")
    assert [(one.id, one.title, one.price) for one in found] == [
        ("C38", "Garden Clog", 30),
        ("C39", "Garden Clog", 25.5),
    ]


def test_woocommerce_gives_its_categories_and_never_its_types(tmp_path):
    kettle, variation, bag = products(
        tmp_path,
        "ID,Type,SKU,Name,Published,Sale price,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)",
        '1,variable,,Kettle,1,,,"Kitchen, Kitchen > Pots\\, Pans &amp; Kettles, Gifts",,pa_size,"1\\,5 l, 2 l"',
        '2,variation,,Kettle - 2 l,1,"19,90",24,,id:1,pa_size,2 l',
        "3,simple,,Unfinished Toaster,-1,,30,Toasters,,,",
        '4,"simple, virtual",,Bag,1,,3,Uncategorized,,,',
    )
    paths = ["Kitchen > Pots, Pans & Kettles", "Gifts"]
    assert kettle == Product("1", "Kettle", paths, "", None, [("size", "1,5 l"), ("size", "2 l")])
    assert variation == Product("2", "Kettle - 2 l", paths, "", 19.9, [("size", "2 l")])
    assert bag.categories == []


def test_magento_gives_paths_below_its_root_and_its_additional_attributes(tmp_path):
    [wok] = products(
        tmp_path,
        "sku,store_view_code,product_type,categories,name,product_online,price,additional_attributes",
        'W1,,simple,"Root/Cook,Root/Cook/Pots, Pans\\/Woks",Wok,1,14.0000,'
        '"has_options=0,manufacturer=Lee, Sons,material=""Iron""|""Ash"""',
        "W1,de,simple,,Wokpfanne,,,",
        "W2,,simple,Root/Cook,Old Wok,2,9,",
    )
    attributes = [("brand", "Lee, Sons"), ("material", "Iron"), ("material", "Ash")]
    assert wok == Product("W1", "Wok", ["Cook > Pots, Pans/Woks"], "", 14.0, attributes, ("W1",))


def test_medusa_gives_options_and_takes_a_categorys_id_for_no_name(tmp_path):
    [cap] = products(
        tmp_path,
        "Product Id,Product Title,Product Status,Product Category 1,Variant Title,Variant Price EUR,"
        "Variant Option 1 Id,Variant Option 1 Name,Variant Option 1 Value",
        "prod_1,Cap,published,pcat_9,Tan,15,opt_1,Colour,Tan",
        "prod_1,Cap,published,pcat_9,Jet,12,opt_1,Colour,Jet",
        "prod_2,Hat,proposed,pcat_9,Tan,20,opt_2,Colour,Tan",
    )
    assert cap == Product("prod_1", "Cap", [], "pcat_9", 12.0, [("color", "Tan"), ("color", "Jet")])


@pytest.mark.parametrize(
    ("start", "item", "end"),
    [
        ("<rss {}><channel>", "item", "</channel></rss>"),
        ('<feed xmlns="http://www.w3.org/2005/Atom" {}>', "entry", "</feed>"),
    ],
)
def test_a_google_merchant_feed_gives_its_items(tmp_path, start, item, end):
    lamp, rug = products(
        tmp_path,
        '<?xml version="1.0" encoding="UTF-8"?>',
        start.format('xmlns:g="http://base.google.com/ns/1.0"') + "<title>The shop</title>",
        f"<{item}><g:id>L1</g:id><title><![CDATA[Lamp & Shade]]></title><g:price>1,299.00 USD</g:price>",
        "<g:shipping><g:price>4.95 USD</g:price></g:shipping><g:product_type>Home &gt; Lamps</g:product_type>",
        f"<g:product_type>Gifts</g:product_type><g:color>Black/White</g:color></{item}>",
        f"<{item}><id>tag:1</id><g:id>R1</g:id><g:title>Rug</g:title><g:google_product_category>598</g:google_product_category></{item}>",
        end,
        name="feed.xml",
    )
    assert lamp == Product("L1", "Lamp & Shade", ["Home > Lamps", "Gifts"], "", 1299.0, [("color", "Black/White")])
    assert rug == Product("R1", "Rug", [], "", None, [])


def test_a_dict_gives_the_product_that_its_row_in_a_file_gives(tmp_path):
    row = {"ID": 7, "Title": "Rug", "categories": ["Home > Rugs, Mats", "Sale"], "price": 19.5, "brand": "Acme, Inc."}
    expected = Product("7", "Rug", ["Home > Rugs, Mats", "Sale"], "", 19.5, [("brand", "Acme, Inc.")])
    assert [product_of(row)] == products(tmp_path, json.dumps(row), name="a.jsonl") == [expected]
    assert product_of({"Bezeichnung": "Teppich", "color": float("nan")}, {"title": "Bezeichnung"}).attributes == []
    assert product_of({"id": 3, "price": None}) == Product("3", "", [], "", None, [])


@pytest.mark.parametrize(
    ("cell", "price"),
    [
        *((cell, 1299.5) for cell in ("1299.5", "$1,299.50", "1.299,50 €", "1 299,5", "CHF 1'299.50", "1.2995E+03")),
        *(("1,299", 1299), ("¥39-59", 39), ("1.2万", 12000), ("$.99", 0.99), ("Rs.45", 45), ("0.500", 0.5)),
        *(("1.299", None), ("ask us", None), ("#DIV/0!", None), ("１９．５", 19.5)),
    ],
)
def test_a_price_is_read_where_it_is_certain(cell, price):
    assert product_of({"title": "Rug", "price": cell}).price == price


@pytest.mark.parametrize("lines", [["title,brand"], ["title,brand", ",Acme"], ["title,status", "Rug,draft"]])
def test_a_catalogue_that_yields_no_title_is_an_error(tmp_path, lines):
    with pytest.raises(DataError, match=r"products\.csv has no product"):
        products(tmp_path, *lines)


def test_whole_numbers_that_pandas_wrote_with_a_point_are_whole(tmp_path):
    [rug] = products(tmp_path, "id,title,category id,published", "11.0,Rug,7.0,1.0", "12.0,Mat,7.0,-1.0")
    assert (rug.id, rug.category_id) == ("11", "7")
