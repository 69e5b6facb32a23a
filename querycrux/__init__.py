"""Query understanding that a shop can train and run itself."""

from querycrux import telemetry
from querycrux.base.errors import QuerycruxError
from querycrux.model import Model, load
from querycrux.result import Result, Span
from querycrux.search.query import search_query

__all__ = ["Model", "QuerycruxError", "Result", "Span", "load", "search_query"]

telemetry.switch_off()
