"""A small model-written shop, and results built by hand, for the tests of search."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from querycrux import Result, Span
from querycrux.readers.catalog import Product
from querycrux.result import Filters
from querycrux.search.heads import Title
from querycrux.search.vocabulary import VOCABULARY_FILE, Vocabulary, write_vocabulary
from querycrux.search.words import cut
from querycrux.training.ranking.learning import learn_vocabulary
from querycrux.training.ranking.titles import Titles

COLUMNS = ("id", "title", "brand", "color", "category", "price", "size", "screen")
ROWS = [
    {column: cell for column, cell in zip(COLUMNS, row, strict=False) if cell is not None}
    for row in [
        ("case", "Phone Case", "Orva", "Blue", "Phones > Cases", 9.0),
        ("case2", "Slim Phone Case", "Orva", "Red", "Phones > Cases", 12.0),
        ("stand", "Phone Stand", "Orva", "Grey", "Phones > Stands", 7.0),
        ("phone", "Zentel A4 Unlocked 64GB Android Phone", "Zentel", "Black", "Phones > Handsets", 240.0),
        ("phone2", "Zentel A9 Unlocked 128 GB Android Phone", "Zentel", "Black", "Phones > Handsets", 199.0),
        ("nike", "Crew Socks", "NIKE", "Black/White", "Clothes > Socks", 8.0, 10),
        ("wool", "Wool Hiking Socks", "Fellway", "Green", "Clothes > Socks", 15.0, 12),
        ("ankle", "Ankle Socks", "Fellway", "Red", "Clothes > Socks", None, 8),
        ("tv43", "Vistra 43 in. Smart TV", "Vistra", "Black", "Video > Televisions", 280.0, None, 43),
        ("tv65", "Vistra 65 in. Smart TV", "Vistra", "Black", "Video > Televisions", 640.0, None, 65),
        ("mount", "Tilting TV Mount", "Orva", "Black", "Video > Mounts", 25.0),
        ("mirror", "Looking Glass", "Maribel", "Gold", "Home > Mirrors", 60.0),
        ("kettle", "Copper Stovetop Kettle", "Maribel", "Copper", "Home > Kitchen", 35.0),
        ("opener", "Can Opener", "Maribel", "Grey", "Home > Kitchen", 6.0),
        ("bottle", "Bottle Opener", "Maribel", "Grey", "Home > Kitchen", 4.0),
        ("sweet", "Sugar Mints", "Pellam", None, "Food > Sweets", 2.0),
        ("diet", "Sugar Free Mints", "Pellam", None, "Food > Sweets", 3.0),
        ("cafe", "Café Crème Beans", "Pellam", None, "Food > Coffee", 11.0),
        ("dress", "红色连衣裙", "浪莎", "红色", "女装 > 连衣裙", 99.0),
        ("tights", "黑色连裤袜", "浪莎", "黑色", "女装 > 袜子", 19.0),
    ]
]
PRODUCTS = [
    Product(row["id"], row["title"], [row["category"]], "", row.get("price"), [("brand", row["brand"])]) for row in ROWS
]


def titles_of(texts):
    return Titles(Title(text, cut(text), Result(text, None, (), Filters(), "")) for text in texts)


@cache
def vocabulary():
    titles = titles_of(row["title"] for row in ROWS)
    with TemporaryDirectory() as folder:
        write_vocabulary(Path(folder), learn_vocabulary(titles, [], None))
        return Vocabulary(None, "shop", Path(folder, VOCABULARY_FILE).read_bytes())


def result(text, *spans, filters=(), **rest):
    """Each span is its text and label, and what differs from a sure, wanted value that the shop has."""
    built, found, excluded = [], {}, {}
    for name, label, *changes in spans:
        span = Span(label, name, text.index(name), text.index(name) + len(name), name, "wanted", 0.97, known=True)
        built.append(span := span._replace(**dict(*changes)))
        if span.role != "other" and label != "price":
            values = excluded if span.role == "refused" else found
            values[label] = (*values.get(label, ()), span.value)
    central = next((span for span in built if span.label == "product" and span.role == "wanted"), None)
    found |= {"exclude": Filters(excluded), **dict(filters)}
    return Result(text, central, tuple(built), Filters(found), "", **{"ranking": vocabulary(), **rest})
