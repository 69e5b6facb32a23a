"""Options and helpers that several commands share."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, BadParameter, Option

from querycrux.base.errors import QuerycruxError
from querycrux.base.workers import SCHEDULER


def _use(scheduler: str | None) -> None:
    """Stages and flow runs are processes of their own, and find the address in their environment."""
    if scheduler:
        os.environ[SCHEDULER] = scheduler


Project = Annotated[Path, Argument(metavar="[DIR]", help="The project's folder.", show_default=False)]
ModelFolder = Annotated[Path, Option("--model", help="A model's folder.")]
Columns = Annotated[list[str], Option("--column", metavar="FIELD=HEADER", help="An unusual header: query=Suchbegriff.")]
Encoding = Annotated[str, Option(help="Of your text files, such as gbk, big5 or utf-16, or auto to guess.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", callback=_use, help="Share the work with a Dask cluster.")]
CURRENT = Path("models/current")


def named(columns: list[str]) -> dict[str, str]:
    if any("=" not in column for column in columns):
        raise BadParameter("write --column as FIELD=HEADER, such as query=Suchbegriff")
    return dict(column.split("=", 1) for column in columns)


@contextmanager
def training_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise QuerycruxError(f"this command needs {error.name}: install querycrux with its [train] extra") from error


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """An earlier output file is replaced only by a whole new one."""
    draft = path and path.with_name(f".{path.name}.part")
    try:
        with open(
            draft or sys.stdout.fileno(), "w", encoding="utf-8", errors="backslashreplace", closefd=bool(path)
        ) as stream:
            yield stream
        if draft and path:
            draft.replace(path)
    finally:
        if draft:
            draft.unlink(missing_ok=True)
