"""What `parse` returns."""

from typing import Any, NamedTuple, NoReturn

SURE = 0.9  # the confidence from which an answer may be filtered on


class Filters(dict[str, Any]):
    """A mapping that cannot be changed, shaped like the JSON."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("a result cannot be changed: use to_dict() for a copy")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return Filters, (dict(self),)

    def to_dict(self) -> dict[str, Any]:
        return {
            key: value.to_dict() if isinstance(value, Filters) else list(value) if isinstance(value, tuple) else value
            for key, value in self.items()
        }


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


class Result(NamedTuple):
    text: str
    central: Span | None
    spans: tuple[Span, ...]
    filters: Filters
    remainder: str  # the words that no span explains

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "central": self.central and self.central._asdict(),
            "spans": [span._asdict() for span in self.spans],
            "filters": self.filters.to_dict(),
            "remainder": self.remainder,
        }
