"""Among bare keywords, nothing is refused unless a word says so."""

from importlib import import_module

from querycrux.base.examples import Mark
from querycrux.base.roles import OTHER, PRODUCT, REFUSED, WANTED


class Refusals:
    def __init__(self, language: str) -> None:
        words = import_module(f"querycrux.languages.{language}.negation")
        self._negation, self._speaker = words.NEGATION, words.SPEAKER

    def settled(self, text: str, marks: list[Mark]) -> list[Mark]:
        if self._negation.search(text) or self._speaker.search(text):
            return marks
        return [_accepted(mark) if mark.role == REFUSED else mark for mark in marks if not _is_only_refused(mark)]


def _is_only_refused(mark: Mark) -> bool:
    """A feature is marked only to be ruled out."""
    return mark.label == "feature" and mark.role == REFUSED


def _accepted(mark: Mark) -> Mark:
    return mark._replace(role=OTHER if mark.label == PRODUCT else WANTED, score=min(mark.score, 0.5))
