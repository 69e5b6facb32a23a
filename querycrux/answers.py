"""Answers for many queries, where a refused one doesn't stop the rest."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any

from querycrux.base.batching import batched
from querycrux.base.errors import QueryError
from querycrux.model import Model
from querycrux.text.normalize import check_query


def answer_all(
    model: Model, queries: Sequence[str], today: date | None = None, explained: bool = False
) -> list[dict[str, Any]]:
    refusals: dict[int, dict[str, Any]] = {}
    for at, query in enumerate(queries):
        try:
            check_query(query)
        except QueryError as error:
            refusals[at] = {"text": query, "error": str(error)}
    accepted = [query for at, query in enumerate(queries) if at not in refusals]
    if explained:
        answers = (_explained(model, query, today) for query in accepted)
    else:
        answers = (result.to_dict() for result in model.parse_many(accepted, today))
    return [refusals.get(at) or next(answers) for at in range(len(queries))]


def _explained(model: Model, query: str, today: date | None) -> dict[str, Any]:
    """The answer, with the evidence that the steps noted as they gave it."""
    batch = model.run([query], today, explained=True)
    [explanation] = batch.explanations or [{}]
    return batch.results[0].to_dict() | {"explanation": explanation | {"overridden": bool(batch.overrides)}}


def json_lines(model: Model, today: date | None, explained: bool, queries: Sequence[str]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    batches = (answer_all(model, batch, today, explained) for batch in batched(queries, 2000))
    return "".join(f"{encode(answer)}\n" for answers in batches for answer in answers)
