"""The command that answers over HTTP."""

from pathlib import Path
from typing import Annotated

from typer import Option

from querycrux.cli.options import CURRENT, ModelFolder


def serve(
    model: ModelFolder = CURRENT,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, Option(min=1)] = 1,
    log_to: Annotated[Path | None, Option(help="Write the served queries here, masked: data/logs.")] = None,
) -> None:
    """Answer POST /parse, and take up each newly published model."""
    from querycrux.server import run

    run.serve(model, host, port, workers, log_to)


COMMANDS = [serve]
