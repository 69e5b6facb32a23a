"""Predicts the shop's categories for each query, and ties a wanted product to the one that is sure."""

from querycrux.base.examples import Mark
from querycrux.base.roles import ALSO, PRICE, PRODUCT, REFUSED
from querycrux.catalog.categories import TREE_FILE, Classifier
from querycrux.result import SURE, Category, Span
from querycrux.steps.batch import Batch, Stored
from querycrux.text.normalize import MAX_QUERY_LENGTH

_CONFIDENCES = [thousandths / 1000 for thousandths in range(1001)]
_SURE = round(1000 * SURE)
_LEAST_WITHOUT_PRODUCT = 50  # in thousandths: "where is my order" has words that some title has too
_FAR = 20 * MAX_QUERY_LENGTH  # past the end of any normalised text


class Categorize:
    def __init__(self, stored: Stored) -> None:
        self._classifier = Classifier.load(stored.folder) if (stored.folder / TREE_FILE).exists() else None
        self._nodes = self._classifier.nodes if self._classifier else []
        self._by_id = {node.id: node for node in self._nodes if node.id is not None}

    def __call__(self, batch: Batch) -> None:
        if not self._classifier:
            return
        asks: list[int] = []
        further: list[tuple[int, Mark]] = []
        for at, (marks, central) in enumerate(zip(batch.marks, batch.centrals, strict=True)):
            ignored: list[int] = []
            for mark in marks:
                if mark[3] == REFUSED or mark[2] == PRICE:
                    ignored += mark[:2]
                elif mark[3] == ALSO and mark[2] == PRODUCT:
                    further.append((at, mark))
            if further and further[-1][0] == at and central:
                ignored += _other_items(marks, central)
            asks += (at, central[0], central[1], len(ignored) // 2) if central else (at, 0, 0, len(ignored) // 2)
            asks += ignored
        for at, mark in further:
            refused = [edge for other in batch.marks[at] if other.role == REFUSED for edge in other[:2]]
            asks += (at, mark.start, mark.end, 2 + len(refused) // 2, *refused, *_other_items(batch.marks[at], mark))
        answers = self._classifier(batch.proposals.batch.tokens, asks)

        nodes, new = self._nodes, tuple.__new__  # `Category(...)` takes twice as long
        for at, (answer, central) in enumerate(zip(answers, batch.centrals, strict=False)):
            if not central and answer[3] < _LEAST_WITHOUT_PRODUCT:
                continue
            listed = []
            for place in range(2, 2 + 2 * answer[1], 2):
                path, own_id, _ = nodes[answer[place]]
                listed.append(new(Category, (path, own_id, _CONFIDENCES[answer[place + 1]])))
            if central:
                spans, place = batch.spans[at], batch.marks[at].index(central)
                if (own_id := spans[place].id) in self._by_id:  # the shop's own lexicon has the last word
                    listed = [Category(self._by_id[own_id].path, own_id, 1.0)]
                elif answer[3] >= _SURE:
                    spans[place] = self._tied(spans[place], answer)
            batch.categories[at] = tuple(listed)
        for (at, mark), answer in zip(further, answers[len(batch.texts) :], strict=True):
            if answer[3] >= _SURE:
                place = batch.marks[at].index(mark)
                batch.spans[at][place] = self._tied(batch.spans[at][place], answer)

    def _tied(self, span: Span, answer: list[int]) -> Span:
        """The span with its category's id, and with its name too unless the shopper's words say more or other."""
        if span.id is not None:
            return span
        path, own_id, below = self._nodes[answer[2]]
        name = path.rpartition(" > ")[2]
        # Products carry their own category's id, so a filter on a parent's would hide its children's.
        own_id = None if below else own_id
        value = name if answer[0] else span.value
        return Span(*span[:4], value, span.role, span.confidence, own_id, True, (name, *below))


def _other_items(marks: list[Mark], item: Mark) -> tuple[int, int, int, int]:
    """The two stretches that describe the wanted products before and after this one."""
    items = [mark for mark in marks if mark.is_central or (mark.label == PRODUCT and mark.role == ALSO)]
    before = max((mark.end for mark in items if mark.end <= item.start), default=0)
    return 0, before, item.end if items[-1].start > item.start else _FAR, _FAR
