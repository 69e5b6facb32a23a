"""The vocabulary of a search plan, from a sample of the shop's titles."""

import heapq
from collections.abc import Iterable, Sequence

from querycrux.base.batching import batched
from querycrux.languages.en.searching import LINKS
from querycrux.model import Model
from querycrux.search.heads import LONGEST_TITLE
from querycrux.search.vocabulary import UNLEARNED, Entry
from querycrux.search.words import is_han, may_be_head
from querycrux.training.data.sampling import draw
from querycrux.training.ranking import context
from querycrux.training.ranking.meaning import Meaning
from querycrux.training.ranking.titles import Titles

MOST_TITLES = 100_000
MOST_STEMS = 120_000
MOST_FORMS = 3


def parsed_titles(model: Model, titles: Iterable[str]) -> Titles:
    distinct = {title[:LONGEST_TITLE] for title in titles if title.strip()}
    sample = heapq.nsmallest(MOST_TITLES, distinct, key=lambda title: (draw(title, "rank"), title))
    return Titles(result for some in batched(sample, 1024) for result in model.parse_many(some))


def learn_vocabulary(titles: Titles, listed: Sequence[str], encoder: str | None) -> dict[str, Entry]:
    """`listed` are the words of the lexicon's terms."""
    words, stems = titles.words, list(titles.ids)
    company, rivals = context.company(titles), context.rivals(titles)
    meaning = Meaning.of(titles, listed, encoder)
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
    for stem, near in meaning.synonyms() if meaning else ():
        if near:
            synonyms = tuple((words[other], nearness) for other, nearness in near)
            entries[stem] = entries.get(stem, Entry())._replace(synonyms=synonyms)
    return entries


def _forms(titles: Titles, word: int) -> tuple[str, ...]:
    """The commonest ways to write a stem, which an index that doesn't stem needs, and any way as two words."""
    forms = [form for form, _ in titles.forms[word].most_common(MOST_FORMS)]
    if is_han(text := forms[0]):
        return tuple(forms)
    halves = max(((text[:at], text[at:]) for at in range(1, len(text))), key=titles.pairs.__getitem__, default=("", ""))
    is_parted = titles.pairs[halves] and not text.isdigit() and not {*halves} & LINKS
    return (*forms, " ".join(halves)) if is_parted else tuple(forms)
