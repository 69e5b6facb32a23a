"""What may be posted, and reading it within limits of size and time."""

import asyncio
from datetime import date
from typing import Any, Literal, Self, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from querycrux.search.constraints import STATED

MOST_BYTES, MOST_ITEMS, MOST_FIELDS = 1_000_000, 1000, 64
BODY_SECONDS = 20


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def documented(cls) -> dict[str, Any]:
        """For a route's `openapi_extra`. FastAPI's own reading of a body has no limits."""
        return {"requestBody": {"required": True, "content": {"application/json": {"schema": cls.model_json_schema()}}}}


class ParseBody(Body):
    """Either `query` or `queries`."""

    query: str | None = None
    queries: list[str] | None = Field(None, max_length=MOST_ITEMS, fail_fast=True)
    today: date | None = Field(None, description="The day that dates count from.")
    explain: bool = Field(False, description="Add the evidence behind the answer. Only with `query`.")
    fields: dict[str, Any] | None = Field(
        None, max_length=MOST_FIELDS, description="The index's fields. With them, each result gains a `request`."
    )
    engine: Literal["elasticsearch", "opensearch", "solr", "plan"] = "elasticsearch"
    filter_above: float | None = Field(
        default_factory=lambda: STATED, description="Filter on guesses this sure too. Null filters on nothing."
    )

    @model_validator(mode="after")
    def _asks_one_way(self) -> Self:
        if (self.query is None) == (self.queries is None):
            raise ValueError('send either {"query": "..."} or {"queries": ["...", ...]}')
        if self.fields is None and self.engine != "plan" and {"engine", "filter_above"} & self.model_fields_set:
            raise ValueError('a request needs the fields of your index, as in {"fields": {"text": "title"}}')
        return self


class DescribeBody(Body):
    products: list[dict[str, Any]] = Field(max_length=MOST_ITEMS, fail_fast=True, description="Catalogue rows.")


class CompareBody(Body):
    query: str


AnyBody = TypeVar("AnyBody", bound=Body)


async def read(request: Request, kind: type[AnyBody]) -> AnyBody:
    """Raises HTTPException, with the reason, for a body that is too large, too slow or not of this kind."""
    try:
        sent = from_json(await _received(request), allow_inf_nan=False, cache_strings=False)
    except ValueError as error:
        raise HTTPException(422, f"the body is not JSON: {error}") from error
    # Checked here, since pydantic would describe every one of a hundred thousand unknown keys.
    if not isinstance(sent, dict) or len(sent) > MOST_FIELDS:
        raise HTTPException(422, f"the body must be an object, with keys among {', '.join(kind.model_fields)}")
    try:
        return kind.model_validate(sent)
    except ValidationError as error:
        found = error.errors(include_input=False)[:5]
        problems = (f"{'.'.join(map(str, each['loc']))[:100] or 'body'}: {each['msg']}" for each in found)
        raise HTTPException(422, "; ".join(problems).replace("Value error, ", "")) from error


async def _received(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise HTTPException(413, f"the body is over {MOST_BYTES:,} bytes: send less at a time")
    except (TimeoutError, ClientDisconnect) as error:
        late = f"the body did not arrive within {BODY_SECONDS} seconds"
        raise HTTPException(408, late, {"connection": "close"}) from error
    return bytes(body)
