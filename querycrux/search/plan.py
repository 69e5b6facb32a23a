"""What to search for, in terms that any engine can follow. docs/search.md explains each part."""

from typing import Any, NamedTuple

from querycrux.search.words import is_han

_MOST_PARTS = 24


class Text(NamedTuple):
    """The title holds one of these words or phrases. A phrase's words may be out of place by `slop` moves."""

    any_of: tuple[str, ...]
    slop: int = 0


class Value(NamedTuple):
    """The shop's field for a label, `category`, `category_id` or `fits` holds one of these."""

    field: str
    any_of: tuple[str, ...]


class Range(NamedTuple):
    """`field` is `price`, or the unit of a measure. Both bounds are included."""

    field: str
    min: float | None
    max: float | None


class Described(NamedTuple):
    """A part of the product's description holds one of these."""

    part: str
    any_of: tuple[str, ...]


Condition = Text | Value | Range | Described


class Boost(NamedTuple):
    reason: str
    condition: Condition
    points: float  # may be negative
    finds: bool = False  # whether a product that meets it is shown even if it holds none of the words


class Word(NamedTuple):
    text: str  # as typed or as mended
    weight: float  # multiplies the engine's own score for `text`
    points: float = 0  # for holding any of the forms
    forms: tuple[str, ...] = ()  # `text`, and the other ways to write it
    synonyms: tuple[tuple[str, float], ...] = ()  # the points of the first that a product holds, if it holds no form
    boosts: tuple[Boost, ...] = ()  # these count only for a product that holds a form or a synonym


# The reasons that tell the thing asked for from something else, and not a good match from a better one.
_DECISIVE = frozenset(["product", "rival", "refused", "denial", "attribute", "measure", "price"])


class Plan(NamedTuple):
    words: tuple[Word, ...]
    boosts: tuple[Boost, ...] = ()
    filters: tuple[Condition, ...] = ()
    exclusions: tuple[Condition, ...] = ()
    sort: str | None = None

    def in_tiers(self) -> "Plan":
        """The plan for a sorted page: products that are all what was asked for tie, and the sort breaks the tie."""
        return self._replace(words=tuple(map(_unscored, self.words)), boosts=_decisive(self.boosts))

    def to_dict(self) -> dict[str, Any]:
        return {
            "words": [
                word._asdict()
                | {"forms": list(word.forms), "synonyms": dict(word.synonyms), "boosts": _listed(word.boosts)}
                for word in self.words
            ],
            "boosts": _listed(self.boosts),
            "filters": list(map(_tagged, self.filters)),
            "exclusions": list(map(_tagged, self.exclusions)),
            "sort": self.sort,
        }


def _decisive(boosts: tuple[Boost, ...]) -> tuple[Boost, ...]:
    return tuple(boost for boost in boosts if boost.reason in _DECISIVE)


def _unscored(word: Word) -> Word:
    """A word without points still finds the products that hold any part of it."""
    if word.forms:
        return word._replace(weight=0, boosts=_decisive(word.boosts))
    parts = (part for run in word.text.split() for part in (run if is_han(run) else [run]))
    return Word(word.text, 0, 0, tuple(dict.fromkeys(parts))[:_MOST_PARTS] or ("",))


def _listed(boosts: tuple[Boost, ...]) -> list[dict[str, Any]]:
    return [
        boost._asdict() | {"condition": _tagged(boost.condition), "points": round(boost.points, 2)} for boost in boosts
    ]


def _tagged(condition: Condition) -> dict[str, Any]:
    parts = {key: list(part) if type(part) is tuple else part for key, part in condition._asdict().items()}
    return {"kind": type(condition).__name__.lower(), **parts}
