"""The catalogue's brands, colours and other values, each with every cell that holds it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from querycrux.base.roles import BRAND, MODEL
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import PLACEHOLDERS
from querycrux.readers.lexicons import MAX_TERM_LENGTH
from querycrux.text.normalize import match_key
from querycrux.text.tokens import split

MOST_CELLS = 40_000  # of one label: a model number for each of a million products would fill a worker's memory
_LISTED = re.compile(r"[/;,，；、|+]|\s(?:&|and)\s")
_SHARE = re.compile(r"\d+(?:\.\d+)?\s*%")


def value_terms(products: pa.Table) -> list[Term]:
    """Commonest first. Spellings that differ only in case or punctuation are one value, spelt the usual way."""
    values: dict[tuple[str, str], str] = {}
    terms = []
    for label, cell in _cells(products):
        for name, value in _names(label, cell):
            terms.append(Term(name, label, values.setdefault((label, _identity(label, value)), value), None, True))
    return list(dict.fromkeys(terms))


def with_spellings(terms: Sequence[Term], products: pa.Table, aliases: Sequence[Term]) -> list[Term]:
    """The first term of each value gains the cells that name the value by any of its terms or `aliases`."""
    values, usual = ({(t.label, match_key(t.text)): t.value for t in reversed(some)} for some in (terms, aliases))

    def kin(label: str, value: str) -> tuple[str, str]:
        return label, match_key(usual.get((label, match_key(value)), value))

    cells: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for label, cell in _cells(products):
        for name, _ in _names(label, cell):
            for held in _shades(name) if label == "color" else [name]:
                if value := values.get((label, match_key(held))):
                    cells[kin(label, value)][cell] = None
    spelt, done = [], set()
    for term in terms:
        spellings = tuple(cells.get(kin(term.label, term.value), ()))
        # Most values have the one cell that spells them, which goes without saying.
        is_said = (term.label, term.value) in done or spellings == (term.value,)
        spelt.append(term._replace(own=True, spellings=() if is_said else spellings) if spellings else term)
        done.add((term.label, term.value))
    return spelt


def _cells(products: pa.Table) -> Iterator[tuple[str, str]]:
    pairs = pa.Table.from_struct_array(pc.list_flatten(products["attributes"]).combine_chunks())
    counts = pairs.group_by(["label", "cell"], use_threads=False).aggregate([([], "count_all")])
    counts = counts.sort_by([("count_all", "descending")])
    for label in pc.unique(counts["label"]).to_pylist():
        for cell in counts.filter(pc.field("label") == label)["cell"][:MOST_CELLS].to_pylist():
            yield label, cell


def _names(label: str, cell: str) -> list[tuple[str, str]]:
    """Each name in a cell, with its value."""
    if label == BRAND:  # Nike/耐克 and 耐克（NIKE） are one brand in two spellings
        names = [(name.strip(), cell) for name in [cell, *([] if cell.isascii() else re.split(r"[/(（)）]", cell))]]
    else:
        parts = [cell] if label in ("size", MODEL) else _LISTED.split(_SHARE.sub(",", cell))
        names = [(part.strip(), part.strip()) for part in parts]
    return [
        (name, value)
        for name, value in names
        if name and name.lower() not in PLACEHOLDERS and len(name) <= MAX_TERM_LENGTH
        if label == "size" or not name.isdigit()
    ]


def _identity(label: str, value: str) -> str:
    """Punctuation tells sizes and models apart (1.5 and 15, S21 and S21+), but not Levi's from Levis."""
    return match_key(value) if label in ("size", MODEL) else re.sub(r"\W", "", match_key(value)) or value


def _shades(color: str) -> list[str]:
    """Light blue is a blue."""
    tokens = split(color)
    return [color, *("".join(tokens[first:]) for first in range(1, len(tokens)))]
