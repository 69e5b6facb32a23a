"""From a result to what an engine is sent."""

from collections.abc import Mapping
from typing import Any

from querycrux.base.errors import QueryError
from querycrux.result import Result
from querycrux.search import elasticsearch, solr
from querycrux.search.constraints import STATED
from querycrux.search.fields import ENGINES, check_fields
from querycrux.search.planning import search_plan


def search_query(result: Result, fields: Mapping[str, Any], filter_above: float | None = STATED) -> dict[str, Any]:
    """The `query` of a request to Elasticsearch or OpenSearch.

    `fields` maps `text` to the fields to search, and may name the shop's other fields: see docs/search.md. By default
    only what the shopper stated outright filters. A confidence as `filter_above` also filters on the guesses that
    reach it, and None filters on nothing.
    """
    return elasticsearch.query(search_plan(result, filter_above), check_fields(fields))


def search_request(
    result: Result, fields: Mapping[str, Any], engine: str = "elasticsearch", filter_above: float | None = STATED
) -> dict[str, Any]:
    """The whole body of a search request, with its sort. The engine `plan` gives the plan itself, as JSON."""
    if engine not in ENGINES:
        raise QueryError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    checked, plan = check_fields(fields), search_plan(result, filter_above)
    if engine == "plan":
        return plan.to_dict()
    return (solr if engine == "solr" else elasticsearch).request(plan, checked)
