"""What the end of a product's name says about its category, judged by the categories' own names."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from querycrux.base.kernels import Floats
from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Term
from querycrux.catalog.voting import ENDS_WITH, FITS, IS_NAME, LONGEST_PHRASE
from querycrux.training.catalog.names import in_full, is_plural, singular, things_in
from querycrux.training.catalog.tree import Tree
from querycrux.training.catalog.votes import Rows, matrix, padded
from querycrux.training.catalog.wording import Phrase, Wording

_SAME_HEAD, _WHOLE_NAME, _UNSAID = 3.5, 2.0, 0.3  # in nats
_TOPIC = 0.4  # in "Skin & Coat", a singular among plural names is a topic and not a thing for sale
_OTHER_NUMBER, _INHERITED = 0.8, 0.5
_LIKE_ENDING = 0.8  # the cosine of a name with its own ending
_USUAL, _MOST_FITTING = 0.25, 50  # a share of a category's texts; a word that is usual in more categories names none


def names_of(tree: Tree, wording: Wording, terms: Sequence[Term]) -> list[dict[Phrase, float]]:
    """For each category, the phrases that name it, each with a trust of up to 1."""
    products = [(wording.phrase(term.text), term.value) for term in terms if term.label == PRODUCT]
    values, aliases = dict(products), defaultdict(list)
    for phrase, value in products:
        aliases[value].append(phrase)
    plurals = {wording.phrase(thing)[-1:] for steps in tree.steps for thing in things_in(steps[-1]) if is_plural(thing)}
    names = []
    for steps in tree.steps:
        name = in_full(steps)
        things, trusts = things_in(name), {wording.phrase(name): 1.0}
        for thing in things:
            phrase = wording.phrase(thing)
            trusts[phrase] = _TOPIC if len(things) > 1 and not is_plural(thing) and phrase[-1:] in plurals else 1.0
            if phrase:  # "glasses" never means "glass", but a "wine glass" is one of the Wine Glasses
                one = (*phrase[:-1], wording[singular(phrase[-1]) or phrase[-1]])
                trusts.setdefault(one, trusts[phrase] * (1 if len(phrase) > 1 else _OTHER_NUMBER))
        also = {alias: trust for phrase, trust in trusts.items() for alias in aliases.get(values.get(phrase, ""), ())}
        names.append({phrase: trust for phrase, trust in (also | trusts).items() if phrase})
    for category, trusts in enumerate(names):  # in Curtains & Drapes > Curtains, the word is the child's
        for ancestor in tree.ancestors(category):
            if not tree.stock[ancestor]:
                names[ancestor] = {phrase: trust for phrase, trust in names[ancestor].items() if phrase not in trusts}
    return names


def head_votes(
    tree: Tree, names: list[dict[Phrase, float]], wording: Wording, rows: Rows
) -> tuple[csr_array, csr_array, csr_array]:
    """The votes of each name and of its endings, the ties that they make, and the least cosines that they imply."""
    votes: dict[tuple[int, int], float] = defaultdict(float)
    ties: dict[tuple[int, int], float] = defaultdict(float)
    cosines: dict[tuple[int, int], float] = {}

    def cast(phrase: Phrase, category: int, vote: float, tie: int) -> None:
        place = rows[phrase[-LONGEST_PHRASE:]], category
        votes[place], ties[place] = max(votes[place], vote), max(ties[place], tie)

    for category, trusts in enumerate(names):
        is_list = len(things_in(tree.steps[category][-1])) > 1
        for name, trust in trusts.items():
            cast(name, category, trust * (_SAME_HEAD + _WHOLE_NAME), IS_NAME if trust == 1 else FITS)
            cosines[rows[name[-LONGEST_PHRASE:]], category] = trust
            for first in range(1, len(name)):
                # Who wants an office chair says so, as shoppers often do. Few say "accent".
                unsaid = _UNSAID * sum(math.log1p(wording.said[stem]) for stem in name[:first])
                cast(name[first:], category, trust * max(_SAME_HEAD - unsaid, _SAME_HEAD / 2), 0)
                cosines[rows[name[first:][-LONGEST_PHRASE:]], category] = trust * _LIKE_ENDING
            for descendant in range(category + 1, category + 1 if is_list else tree.ends[category]):
                cast(name, descendant, _INHERITED * _SAME_HEAD, FITS)
    return matrix(votes, len(tree)), matrix(ties, len(tree)), matrix(cosines, len(tree))


def usual_heads(counts: csr_array, sizes: Floats, rows: Rows) -> csr_array:
    """The phrases that a category's texts often hold. One Chinese character, such as 机, ends too many names."""
    usual = counts.copy()
    usual.data = (counts.data >= _USUAL * sizes[counts.indices]).astype(np.float32)
    is_telling = (usual.sum(1) <= _MOST_FITTING) & np.array([len("".join(phrase)) > 1 for phrase in rows])
    usual.data *= np.repeat(is_telling, np.diff(usual.indptr))
    return usual > 0


def modifiers(names: list[dict[Phrase, float]], rows: Rows) -> csr_array:
    """The parts of each category's name that stop short of its end, and so never fit it: a phone is no phone case."""
    parts = {
        (rows[name[first:after]], category): 1
        for category, phrases in enumerate(names)
        for name in phrases
        for first, after in combinations(range(len(name)), 2)
        if name[first:after] in rows and not any(other[first - after :] == name[first:after] for other in phrases)
    }
    return padded(matrix(parts, len(names)), len(rows)) > 0


def with_endings(votes: csr_array, ties: csr_array, rows: Rows, heads: Sequence[Phrase]) -> tuple[csr_array, csr_array]:
    """Only a product's longest known ending is looked up, so each of `heads` takes on what its own endings earn."""
    own_votes, shorter_ties = votes, ties.minimum(ENDS_WITH)
    for length in range(1, LONGEST_PHRASE):
        links = {
            (rows[head], rows[head[-length:]]): 1 for head in heads if len(head) > length and head[-length:] in rows
        }
        endings = padded(matrix(links, len(rows)), len(rows))
        votes, ties = votes.maximum(endings @ own_votes), ties.maximum(endings @ shorter_ties)
    return votes, ties
