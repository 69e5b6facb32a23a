"""One tree from the catalogue's category paths and any taxonomy."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from querycrux.base.kernels import ABSENT, Ints
from querycrux.catalog.categories import Node
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import PLACEHOLDERS
from querycrux.training.catalog.names import STEP, steps_of

_UNSTOCKED = 0.05  # what a category with no product counts for, in products
_AGREEMENT = 0.9


class Tree:
    """Every path and each of its ancestors, in depth-first order."""

    def __init__(self, products: pa.Table, taxonomy: Sequence[Term]) -> None:
        rows, paths, is_first = _filed(products, taxonomy)
        written = [_steps(path) for path in paths.dictionary.to_pylist()]
        ids = {_steps(line.text): line.id for line in reversed(taxonomy)}
        self.steps = sorted({steps[: depth + 1] for steps in (*written, *ids) for depth in range(len(steps))})
        position = {steps: at for at, steps in enumerate(self.steps)}
        self.parents = [position.get(steps[:-1], ABSENT) for steps in self.steps]
        # A row of the catalogue, and a category that holds it, for each such pair.
        categories = np.array([position.get(steps, ABSENT) for steps in written], np.int64)[paths.indices.to_numpy()]
        self.rows, self.categories = rows[categories != ABSENT], categories[categories != ABSENT]
        self.stock = np.bincount(self.categories, minlength=len(self.steps))
        own_ids = _usual_ids(categories[is_first], products["category_id"].take(rows[is_first]))
        self.nodes = [Node(STEP.join(s), own_ids.get(at) or ids.get(s), []) for at, s in enumerate(self.steps)]
        self.ends = list(range(1, len(self.steps) + 1))
        for at, steps in enumerate(self.steps):
            for ancestor in self.ancestors(at):
                self.ends[ancestor] = at + 1
                if self.stock[at]:
                    self.nodes[ancestor].below.append(steps[-1])

    def __len__(self) -> int:
        return len(self.steps)

    def ancestors(self, category: int) -> list[int]:
        """The parent first."""
        parent = self.parents[category]
        return [] if parent == ABSENT else [parent, *self.ancestors(parent)]

    def table(self) -> Ints:
        """As the classifier reads it. Big categories are likelier, and so are those near the root of a bare tree."""
        depths = np.array([len(steps) for steps in self.steps])
        shares = np.where(self.stock > 0, self.stock**0.7, _UNSTOCKED * 0.8**depths)
        # The more categories there are, the likelier it is that a query wants one of them.
        priors = np.log(shares / shares.sum()) + np.log(np.count_nonzero(self.stock) or len(shares)) / 2
        return np.stack([self.parents, self.ends, 1000 * priors, self.stock]).astype(np.int32)


def _filed(products: pa.Table, taxonomy: Sequence[Term]) -> tuple[Ints, pa.DictionaryArray, np.ndarray]:
    """For each product in each of its categories: its row, the path, and whether its `category_id` is that path's.

    A product with only an id takes its path from the taxonomy, or else has the id for a path.
    """
    rows = pc.list_parent_indices(products["categories"]).to_numpy()
    only_id = np.setdiff1d(np.flatnonzero(pc.not_equal(products["category_id"], "").to_numpy()), rows)
    by_id = {line.id.rpartition("/")[2]: line.text for line in taxonomy if line.id}
    found = [by_id.get(own.rpartition("/")[2], own) for own in products["category_id"].take(only_id).to_pylist()]
    paths = pa.concat_arrays([pc.list_flatten(products["categories"]).combine_chunks(), pa.array(found, pa.string())])
    rows = np.concatenate([rows, only_id])
    return rows, paths.dictionary_encode(), np.diff(rows, prepend=ABSENT) != 0


def _steps(path: str) -> tuple[str, ...]:
    return () if path.strip().lower() in PLACEHOLDERS else tuple(steps_of(path))


def _usual_ids(categories: Ints, ids: pa.ChunkedArray) -> dict[int, str]:
    """A path whose products disagree about its id has none, since a filter on either would hide the rest."""
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    for (category, own_id), count in Counter(zip(categories.tolist(), ids.to_pylist(), strict=True)).items():
        if own_id:
            seen[category][own_id] = count
    usual = ((category, *counts.most_common(1)[0], counts.total()) for category, counts in seen.items())
    return {category: own_id for category, own_id, count, total in usual if count >= _AGREEMENT * total}
