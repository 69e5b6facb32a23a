"""Query understanding that a shop can train and run itself."""

from querycrux import telemetry
from querycrux.base.errors import QuerycruxError
from querycrux.model import Model, load
from querycrux.result import Result, Span
from querycrux.search.describe import description_mapping
from querycrux.search.planning import search_plan
from querycrux.search.requests import search_query, search_request

__all__ = [
    "Model", "QuerycruxError", "Result", "Span", "description_mapping", "load", "search_plan", "search_query",
    "search_request",
]  # fmt: skip

telemetry.switch_off()
