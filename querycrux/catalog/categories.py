"""The shop's category tree, and a sparse linear classifier that places a query in it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from querycrux.base.kernels import Arrays, read_arrays
from querycrux.catalog.voting import classify
from querycrux.text.tokens import Tokens

TREE_FILE, WEIGHTS_FILE = "categories.json", "categories.npz"


class Node(NamedTuple):
    path: str
    id: str | None
    below: list[str]  # the names of the categories under it that hold products


class Classifier:
    """`nodes` are in depth-first order, so each one's descendants follow it."""

    def __init__(self, nodes: list[Node], arrays: Arrays, sharpness: float = 1.0) -> None:
        self.nodes, self.arrays, self.sharpness = nodes, arrays, sharpness
        self._tables: Any = [arrays[name] for name in ("word_index", "words", "row_index", "rows", "votes", "tree")]

    def save(self, folder: Path) -> None:
        tree = {"nodes": self.nodes, "sharpness": self.sharpness}
        (folder / TREE_FILE).write_text(json.dumps(tree, ensure_ascii=False), encoding="utf-8")
        np.savez(folder / WEIGHTS_FILE, allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        tree = json.loads((folder / TREE_FILE).read_bytes())
        return cls([Node(*node) for node in tree["nodes"]], read_arrays(folder / WEIGHTS_FILE), tree["sharpness"])

    def __call__(self, tokens: Tokens, asks: list[int]) -> list[list[int]]:
        """Each ask is laid out as: a text's position, its product's start and end, a count, then that many stretches
        to ignore, each a start and an end.

        Each answer is: whether the product is the first category's very name, a count, then that many categories, each
        a position in `nodes` and a confidence in thousandths.
        """
        arguments: tuple[Any, ...] = *self._tables, self.sharpness, *tokens, np.array(asks, np.int64)
        return classify(*arguments).tolist()
