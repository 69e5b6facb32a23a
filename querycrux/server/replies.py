"""The answer to each query of a request, with the engine's request where it is asked for."""

from collections.abc import Sequence
from typing import Any

from querycrux.answers import answer_all
from querycrux.base.errors import QueryError
from querycrux.model import Model
from querycrux.result import Result
from querycrux.search.requests import search_request
from querycrux.server.bodies import ParseBody
from querycrux.tagging.tagger import MOST_PAIRS
from querycrux.text.normalize import MAX_QUERY_LENGTH, check_query

_PAIRS_A_CHARACTER = 15
_REQUEST_CHARACTERS = 50  # building an engine's request takes about as long as parsing this many


def replies(model: Model, asked: ParseBody, queries: Sequence[str]) -> list[dict[str, Any]]:
    """A refused query's reply is its `text` and an `error`. Raises QueryError for `fields` that cannot be used."""
    explained = asked.explain and asked.query is not None
    if not _wants_request(asked):
        return answer_all(model, queries, asked.today, explained)
    refusals = {query: {"text": query, "error": error} for query in queries if (error := _refusal(query))}
    results = model.parse_many((query for query in queries if query not in refusals), asked.today)
    fields = {"text": "title"} if asked.fields is None else asked.fields  # a plan needs none
    answers = iter(answer_all(model, queries, asked.today, True) if explained else map(Result.to_dict, results))
    requests = (search_request(result, fields, asked.engine, asked.filter_above) for result in results)
    return [refusals.get(query) or next(answers) | {"request": next(requests)} for query in queries]


def cost(asked: ParseBody, query: str) -> int:
    """About how long a query takes, in characters."""
    length = min(len(query), MAX_QUERY_LENGTH)
    judging = min(length**2, MOST_PAIRS) // _PAIRS_A_CHARACTER  # each candidate span is judged against each token
    return 5 + length + judging + _wants_request(asked) * (length + _REQUEST_CHARACTERS)


def _wants_request(asked: ParseBody) -> bool:
    return asked.fields is not None or asked.engine == "plan"


def _refusal(query: str) -> str:
    try:
        check_query(query)
    except QueryError as error:
        return str(error)
    return ""
