"""The command that answers over HTTP."""

from pathlib import Path
from typing import Annotated

from typer import Option

from querycrux.cli.options import CURRENT, ModelFolder
from querycrux.cli.searching import FieldNames, field_map


def serve(
    model: ModelFolder = CURRENT,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, Option(min=1)] = 1,
    log_to: Annotated[Path | None, Option(help="Write the served queries here, masked: data/logs.")] = None,
    index: Annotated[
        str | None, Option(metavar="URL", help="Show this index's results in the playground, plain and ours.")
    ] = None,
    fields: FieldNames = [],
    engine: Annotated[str | None, Option(help="solr, if the index's address doesn't tell.")] = None,
) -> None:
    """Answer POST /parse and POST /describe, serve the playground, and take up each newly published model."""
    from querycrux.server import run, settings

    told = settings.Settings(model=model, log=log_to, index=index, fields=field_map(fields), engine=engine)
    run.serve(told, host, port, workers)


COMMANDS = [serve]
