"""Answers for many queries, where a refused one doesn't stop the rest."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any

from querycrux.base.batching import batched
from querycrux.base.errors import QueryError
from querycrux.explain import explain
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
    results = iter(model.parse_many((query for at, query in enumerate(queries) if at not in refusals), today))
    answers = [refusals.get(at) or next(results).to_dict() for at in range(len(queries))]
    for answer in answers if explained else ():
        if "error" not in answer:
            answer["explanation"] = explain(model, answer["text"])
    return answers


def json_lines(model: Model, today: date | None, explained: bool, queries: Sequence[str]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    batches = (answer_all(model, batch, today, explained) for batch in batched(queries, 256))
    return "".join(f"{encode(answer)}\n" for answers in batches for answer in answers)
