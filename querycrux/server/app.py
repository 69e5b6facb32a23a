"""The HTTP interface."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from querycrux.base.errors import QueryError
from querycrux.model import Model
from querycrux.server import playground
from querycrux.server.bodies import DescribeBody, ParseBody, read
from querycrux.server.memory import start_small
from querycrux.server.querylog import QueryLog
from querycrux.server.replies import cost, replies
from querycrux.server.settings import Settings
from querycrux.server.turns import Turns, encode
from querycrux.server.watching import ServedModel, logger

WATCH_SECONDS = 0.5
_PRODUCT_CHARACTERS = 200  # describing a product may take as long as parsing this many


def create_app() -> FastAPI:
    start_small()
    sys.setswitchinterval(0.001)  # how long a request waits for the thread that loads a model or writes the log
    settings, turns = Settings.inherited(), Turns()
    served = ServedModel(settings.model)
    log = QueryLog(settings.log, served) if settings.log else None
    requests = Counter("querycrux_requests", "Requests to /parse.", ["status"])
    answered, parsed = requests.labels("200"), Counter("querycrux_queries", "Queries parsed.")
    seconds = Histogram(
        "querycrux_parse_seconds", "Time to answer.", buckets=[0.0005, 0.001, 0.002, 0.005, 0.01, 0.1, 1]
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        watch = asyncio.create_task(_keep_doing([served.refresh, log.flush] if log else [served.refresh]))
        yield
        watch.cancel()
        if log:
            log.flush(closing=True)

    # The documentation pages are off because they load their scripts from another host.
    app = FastAPI(title="querycrux", lifespan=lifespan, docs_url=None, redoc_url=None)

    async def parsing(request: Request, model: Model) -> Response:
        asked, accepted = await read(request, ParseBody), list[str]()

        def answer(queries: list[str]) -> list[dict[str, Any]]:
            answers = replies(model, asked, queries)
            parsed.inc(len(queries))
            accepted.extend([found["text"] for found in answers if "error" not in found])
            return answers

        if asked.query is None:
            response = await turns.answer("results", asked.queries or [], answer, partial(cost, asked))
        elif "error" in (found := answer([asked.query])[0]):
            raise QueryError(found["error"])
        else:
            response = Response(encode(found), media_type="application/json")
        if log and not asked.explain:  # the playground sends each keystroke, and those are no searches
            log.add(accepted)
        return response

    async def describing(request: Request, model: Model) -> Response:
        asked = await read(request, DescribeBody)
        return await turns.answer(
            "descriptions", asked.products, model.describe, lambda row: _PRODUCT_CHARACTERS + len(str(row))
        )

    async def respond(request: Request, how: Callable[[Request, Model], Awaitable[Response]]) -> Response:
        model = served.model  # a request keeps the model that it began with
        try:
            response = await how(request, model)
        except QueryError as error:
            raise HTTPException(422, str(error)[:1000]) from error
        response.raw_headers.append((b"querycrux-model", model.version.encode()))
        return response

    @app.post("/parse", openapi_extra=ParseBody.documented())
    async def parse(request: Request) -> Response:
        """A result for `query`, or `{"results": [...]}` for `queries`, where a refused one carries an `error`."""
        started = time.perf_counter()
        try:
            response = await respond(request, parsing)
        except HTTPException as refusal:
            requests.labels(str(refusal.status_code)).inc()
            raise
        answered.inc()
        seconds.observe(time.perf_counter() - started)
        return response

    @app.post("/describe", openapi_extra=DescribeBody.documented())
    async def describe(request: Request) -> Response:
        """`{"descriptions": [...]}`: an object for each product, to index beside it."""
        return await respond(request, describing)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """The version being served, and any trouble with a newer model, the overrides or the query log."""
        problems = filter(None, [*served.problems, log.problem if log else ""])
        return {"status": "ok", "version": served.model.version, "problem": "; ".join(problems) or None}

    @app.get("/metrics")
    def metrics() -> Response:
        """Prometheus metrics, over all workers."""
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    playground.add_to(app, served, settings)
    return app


async def _keep_doing(chores: Iterable[Callable[[], None]]) -> None:
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        for chore in chores:
            try:
                await asyncio.to_thread(chore)
            except Exception:  # nothing may end the watch
                logger.exception("%s failed", chore.__qualname__)
