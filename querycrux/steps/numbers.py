"""Reads the budgets, measures and sort order of a shop's query."""

from querycrux.base.examples import Mark
from querycrux.base.roles import PRICE
from querycrux.result import Filters
from querycrux.steps.batch import Batch, Stored
from querycrux.values.budgets import find_budget


class ReadNumbers:
    def __init__(self, stored: Stored) -> None: ...

    def __call__(self, batch: Batch) -> None:
        for at, budget in enumerate(map(find_budget, batch.normalized)):
            if budget:
                price, central = Mark(budget.start, budget.end, PRICE), batch.centrals[at]
                if not (central and central.overlaps(price)):
                    batch.marks[at] = sorted([price, *(mark for mark in batch.marks[at] if not mark.overlaps(price))])
                    bounds = {"min": budget.min, "max": budget.max, "about": budget.about}
                    batch.prices[at] = {price: Filters({k: v for k, v in bounds.items() if v is not None})}
