"""The HTTP interface."""

import asyncio
import gc
import json
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from querycrux.answers import answer_all
from querycrux.server.querylog import QueryLog
from querycrux.server.watching import ServedModel, logger

MOST_BYTES, MOST_QUERIES = 1_000_000, 1000
INLINE_CHARACTERS = 1000  # more than this is parsed in a thread, so that other requests don't wait behind it
PAGES = Path(__file__).parent.parent / "pages"
WATCH_SECONDS = 0.5
SETTINGS = "QUERYCRUX_SERVE"  # workers are processes of their own, and read their settings from this variable


class ParseRequest(BaseModel):
    """Either `query` or `queries`."""

    model_config = ConfigDict(extra="forbid")
    query: str | None = None
    queries: list[str] | None = Field(None, max_length=MOST_QUERIES)
    today: date | None = Field(None, description="The day that dates count from.")
    explain: bool = Field(False, description="Add each candidate's scores and attention. Only with `query`.")


def create_app() -> FastAPI:
    settings = json.loads(os.environ[SETTINGS])
    served, log = ServedModel(Path(settings["model"])), settings["log"] and QueryLog(Path(settings["log"]))
    requests = Counter("querycrux_requests", "Requests to /parse.", ["status"])
    answered, parsed = requests.labels("200"), Counter("querycrux_queries", "Queries parsed.")
    seconds = Histogram(
        "querycrux_parse_seconds", "Time to answer.", buckets=[0.0005, 0.001, 0.002, 0.005, 0.01, 0.1, 1]
    )

    async def keep_watch() -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            for chore in (served.refresh, log.flush) if log else (served.refresh,):
                try:
                    await asyncio.to_thread(chore)
                except Exception:  # a full disk or a strange model must not end the watch
                    logger.exception("%s failed", chore.__qualname__)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        gc.freeze()  # a pass over all that is loaded would hold up a request
        watch = asyncio.create_task(keep_watch())
        yield
        watch.cancel()
        if log:
            log.flush(closing=True)

    # The documentation pages are off because they load their scripts from another host.
    app = FastAPI(title="querycrux", lifespan=lifespan, docs_url=None, redoc_url=None)
    body = {"required": True, "content": {"application/json": {"schema": ParseRequest.model_json_schema()}}}

    @app.post("/parse", openapi_extra={"requestBody": body})
    async def parse(request: Request) -> Response:
        """A result for `query`, or `{"results": [...]}` for `queries`, where a refused one carries an `error`."""
        started, model = time.perf_counter(), served.model
        try:
            asked = await _read(request)
            queries = asked.queries if asked.query is None else [asked.query]
            if queries is None or (asked.query is not None and asked.queries is not None):
                raise HTTPException(422, 'send either {"query": "..."} or {"queries": ["...", ...]}')
            answer = partial(answer_all, model, queries, asked.today, asked.explain and asked.query is not None)
            if len(queries) + sum(map(len, queries)) <= INLINE_CHARACTERS:
                answers = answer()
            else:
                answers = await asyncio.to_thread(answer)
            if asked.query is not None and "error" in answers[0]:
                raise HTTPException(422, answers[0]["error"])
        except HTTPException as refusal:
            requests.labels(str(refusal.status_code)).inc()
            raise
        if log and not asked.explain:  # the playground sends each keystroke, and those are no searches
            log.add(queries)
        content = json.dumps({"results": answers} if asked.query is None else answers[0], ensure_ascii=False)
        answered.inc()
        parsed.inc(len(queries))
        seconds.observe(time.perf_counter() - started)
        return Response(content, headers={"querycrux-model": model.version}, media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """The version being served, and why a newer one would not load, if so."""
        return {"status": "ok", "version": served.model.version, "problem": served.problem or None}

    @app.get("/metrics")
    def metrics() -> Response:
        """Prometheus metrics, over all workers."""
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    def playground() -> FileResponse:
        return FileResponse(PAGES / "playground.html")

    @app.get("/style.css", include_in_schema=False)
    def style() -> FileResponse:
        return FileResponse(PAGES / "style.css")

    return app


async def _read(request: Request) -> ParseRequest:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"the body is over {MOST_BYTES:,} bytes: send fewer queries at a time")
    try:
        return ParseRequest.model_validate_json(body)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, found['loc'])) or 'body'}: {found['msg']}" for found in error.errors()[:5])
        raise HTTPException(422, "; ".join(problems)) from error
