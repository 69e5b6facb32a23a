"""The playground's page, and the two routes that only it uses."""

import asyncio
import json
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from querycrux.base.errors import QueryError
from querycrux.base.roles import PRICE
from querycrux.model import Model
from querycrux.search.client import EngineError
from querycrux.server.bodies import CompareBody, read
from querycrux.server.settings import Settings
from querycrux.server.watching import ServedModel

PAGES = Path(__file__).parent.parent / "pages"
SHOWN_EXAMPLES = 5
# Should a query ever be taken for markup, the browser would still run no script of its and ask no other host.
_POLICY = {"content-security-policy": "default-src 'self'; img-src data:"}


def add_to(app: FastAPI, served: ServedModel, settings: Settings) -> None:
    engine = settings.client()
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(PAGES / "playground/index.html", headers=_POLICY)

    @app.get("/playground/setup", include_in_schema=False)
    def setup() -> dict[str, Any]:
        model = served.model
        labels, is_shop = model.domain
        return {
            "language": model.manifest["language"],
            "is_shop": is_shop,
            "labels": sorted([*labels, PRICE] if is_shop else labels),
            "examples": _examples(model),
            "fields": settings.fields,
            "engine": engine and ("solr" if engine.is_solr else "elasticsearch"),
        }

    @app.post("/playground/hits", include_in_schema=False)
    async def hits(request: Request) -> dict[str, Any]:
        """The top results of the plain query and of ours, from the index that the server was started with."""
        if not engine:
            raise HTTPException(404, "no index is known: start the server with --index")
        query = (await read(request, CompareBody)).query
        try:
            result = served.model.parse(query)
            both = await asyncio.gather(asyncio.to_thread(engine.plain, query), asyncio.to_thread(engine.ours, result))
        except (QueryError, EngineError) as error:
            raise HTTPException(422 if isinstance(error, QueryError) else 502, str(error)) from error
        return {side: [hit._asdict() for hit in found] for side, found in zip(("plain", "ours"), both, strict=True)}


def _examples(model: Model) -> list[str]:
    """In the model's language. A slot model may be of any domain, so it gets those that it is surest of."""
    examples = json.loads((PAGES / "playground/examples.json").read_bytes())[model.manifest["language"]]
    if model.domain.is_shop:
        return examples["shop"]
    results = sorted(model.parse_many(examples["slots"]), key=lambda found: -sum(s.confidence for s in found.spans))
    return [result.text for result in results[:SHOWN_EXAMPLES]]
