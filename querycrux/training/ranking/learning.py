"""The vocabulary of a search plan, from a sample of the shop's titles."""

import heapq
from collections.abc import Iterable, Sequence

from querycrux.base.batching import batched
from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Term
from querycrux.languages.en.searching import LINKS
from querycrux.model import Model
from querycrux.search.heads import LONGEST_TITLE, read_titles
from querycrux.search.vocabulary import UNLEARNED, Entry
from querycrux.search.words import is_han, may_be_head, stem
from querycrux.training.data.sampling import draw
from querycrux.training.ranking import context
from querycrux.training.ranking.meaning import Meaning
from querycrux.training.ranking.titles import Titles

MOST_TITLES = 100_000
MOST_STEMS = 120_000
MOST_FORMS, MOST_SYNONYMS = 3, 6


def parsed_titles(model: Model, titles: Iterable[str]) -> Titles:
    distinct = {title[:LONGEST_TITLE] for title in titles if title.strip()}
    sample = heapq.nsmallest(MOST_TITLES, distinct, key=lambda title: (draw(title, "rank"), title))
    return Titles(title for some in batched(sample, 1024) for title in read_titles(model, some))


def learn_vocabulary(titles: Titles, terms: Sequence[Term], encoder: str | None) -> dict[str, Entry]:
    words, stems = titles.words, list(titles.ids)
    company, rivals = context.company(titles), context.rivals(titles)
    meaning = Meaning.of(titles, [word for term in terms for word in term.text.lower().split()], encoder)
    kindred = dict(meaning.kindred()) if meaning else {}
    entries = {
        stems[word]: Entry(
            rarity=round(float(titles.rarity[word]), 2),
            headship=round(float(titles.headship[word]), 3),
            focus=round(float(meaning.focus[word]), 2) if meaning else UNLEARNED.focus,
            forms=_forms(titles, word),
            company=tuple(words[other] for other in company.get(word, ())),
            rivals=tuple(words[other] for other in rivals.get(word, ()) if may_be_head(words[word])),
            kindred=tuple(stems[other] for other in kindred.get(word, ())),
        )
        for word in heapq.nlargest(MOST_STEMS, range(len(stems)), key=titles.counts.__getitem__)
    }
    values = _values(terms)
    for key, near in meaning.synonyms() if meaning else ():
        # An encoder finds black near to white, and cord to cordless, and neither will do for the other.
        rivalry = values.get(key, {}).items()
        synonyms = [
            (words[other], nearness)
            for other, nearness in near
            if all(values.get(stems[other], {}).get(label, value) == value for label, value in rivalry)
            and not (key == f"{stems[other]}less" or stems[other] == f"{key}less")
        ]
        if synonyms:
            entries[key] = entries.get(key, Entry())._replace(synonyms=tuple(synonyms[:MOST_SYNONYMS]))
    return entries


def _values(terms: Sequence[Term]) -> dict[str, dict[str, str]]:
    """For the stem of each attribute that is one word, its value under each label."""
    values: dict[str, dict[str, str]] = {}
    for term in terms:
        if term.label != PRODUCT and " " not in term.text:
            values.setdefault(stem(term.text.lower()), {}).setdefault(term.label, term.value.lower())
    return values


def _forms(titles: Titles, word: int) -> tuple[str, ...]:
    """The commonest ways to write a stem, which an index that doesn't stem needs, and any way as two words."""
    forms = [form for form, _ in titles.forms[word].most_common(MOST_FORMS)]
    if is_han(text := forms[0]):
        return tuple(forms)
    halves = max(((text[:at], text[at:]) for at in range(1, len(text))), key=titles.pairs.__getitem__, default=("", ""))
    is_parted = titles.pairs[halves] and not text.isdigit() and not {*halves} & LINKS
    return (*forms, " ".join(halves)) if is_parted else tuple(forms)
