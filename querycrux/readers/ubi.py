"""OpenSearch's User Behavior Insights: an index of queries, and one of events that point to them by `query_id`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.readers.files import Source, Tally, kind_of, open_bytes
from querycrux.readers.headers import plain, positions
from querycrux.readers.tables import SHEETS, Row, table_rows

HEADERS = {
    "query_id": ["query_id"],
    "query": ["user_query"],  # a query's own `query` is the request that the engine ran
    "time": ["timestamp"],
    "action": ["action_name"],
    "click_id": ["event_attributes.object.object_id", "object_id"],
}
_OWN_NAMES = {plain(name) for name in ("action_name", "user_query", "query_response_id", "query_response_hit_ids")}
_PACKED = (".parquet", *SHEETS)
_CHOOSING = re.compile("(?!.*remove).*(click|cart|purchase)", re.IGNORECASE)


def layout(names: Sequence[str]) -> dict[str, int]:
    """Where each field is, if these are the names in one of the two indexes."""
    if not _OWN_NAMES & set(map(plain, names)):
        return {}
    return positions(names, HEADERS) or positions(names, {"click_id": HEADERS["click_id"], **HEADERS})


def as_searches(source: Source, rows: Iterator[Row], others: Sequence[Path] | None) -> Iterator[Row]:
    """A log's rows, each with a query. Of events, only the first choice of a product after a search is kept."""
    queries: dict[str, str] | None = None
    chosen: set[int] = set()
    for number, fields in rows:
        if "action" not in fields:
            fields.setdefault("query", "")
        elif not (fields.get("click_id") and _CHOOSING.match(fields["action"][:100])):
            source.tally.skip("an event that is no click on a product", number)
            continue
        elif (query_id := fields.get("query_id", "")) and (choice := hash((query_id, fields["click_id"]))) in chosen:
            source.tally.skip("a further event for the same search and product", number)
            continue
        else:
            chosen |= {choice} if query_id else set()
            if not fields.get("query"):
                queries = _queries_of(source, others) if queries is None else queries
                fields["query"] = queries.get(query_id, "")
            if not fields["query"]:
                source.tally.skip("a click whose query is in no file beside this one", number)
                continue
        yield number, fields


def _queries_of(events: Source, others: Sequence[Path] | None) -> dict[str, str]:
    """The text of each query that the events point to."""
    if others is None:
        others = sorted(file for file in events.path.parent.iterdir() if kind_of(file) == kind_of(events.path))
    missing = {fields.get("query_id") for fields in _rows(events.path, events.encoding) if fields.get("click_id")}
    queries = {}
    for path in reversed(others):  # dated names put the newest last
        for fields in _rows(path, events.encoding) if missing else ():
            if fields.get("query") and fields.get("query_id") in missing:
                missing.remove(fields["query_id"])
                queries[fields["query_id"]] = fields["query"]
    return queries


def _rows(path: Path, encoding: str) -> Iterator[dict[str, str]]:
    with suppress(DataError):  # a file that cannot be read is reported in its own turn
        with open_bytes(path) as stream:
            is_other_log = b"query_id" not in stream.read(2**16).replace(b"\0", b"") and kind_of(path) not in _PACKED
        if not is_other_log:
            yield from (fields for _, fields in table_rows(Source(path, Tally(), encoding, True), HEADERS, layout))
