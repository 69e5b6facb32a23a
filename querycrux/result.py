"""What `parse` returns."""

from typing import Any, NamedTuple, NoReturn

SURE = 0.9  # the confidence from which an answer may be filtered on


class Filters(dict[str, Any]):
    """A mapping that cannot be changed, shaped like the JSON."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("a result cannot be changed: use to_dict() for a copy")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return Filters, (dict(self),)

    def to_dict(self) -> dict[str, Any]:
        return {key: value if type(value) is str else _plain(value) for key, value in self.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Filters):
        return value.to_dict()
    return list(map(_plain, value)) if isinstance(value, tuple) else value


class Span(NamedTuple):
    label: str
    text: str
    start: int
    end: int
    value: str | int
    role: str
    confidence: float
    id: str | None = None  # the shop's own id for the value
    known: bool = False  # whether the shop's own lexicon or catalogue has the value
    spellings: tuple[str, ...] = ()  # every catalogue cell that holds the value; not part of the JSON

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(_SPAN_KEYS, self, strict=False))


_SPAN_KEYS = Span._fields[:-1]


class Category(NamedTuple):
    path: str
    id: str | None
    confidence: float


class Result(NamedTuple):
    text: str
    central: Span | None
    spans: tuple[Span, ...]
    filters: Filters
    remainder: str  # the words that no span explains
    corrected: str | None = None
    sort: str | None = None
    categories: tuple[Category, ...] = ()
    items: tuple[Filters, ...] = ()
    ranking: Any = None  # what a search plan needs of the model; not part of the JSON

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "corrected": self.corrected,
            "central": self.central and self.central.to_dict(),
            "spans": [span.to_dict() for span in self.spans],
            "filters": self.filters.to_dict(),
            "remainder": self.remainder,
            "sort": self.sort,
            "categories": [category._asdict() for category in self.categories],
            "items": [item.to_dict() for item in self.items],
        }
