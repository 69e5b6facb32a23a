"""The `querycrux` command. Each subcommand imports what it needs, so that `parse` starts quickly."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

import typer
from typer import Argument, BadParameter, Option

from querycrux.answers import answer_all, json_lines
from querycrux.batching import batched
from querycrux.errors import GateError, QuerycruxError
from querycrux.kernels import keep_scipy_out
from querycrux.model import load
from querycrux.readers.files import Tally, files_under
from querycrux.text.normalize import check_query
from querycrux.workers import SCHEDULER, Workers

app = typer.Typer(
    help="Find what a shopper's query asks for.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _use(scheduler: str | None) -> None:
    """Stages and flow runs are processes of their own, and find the address in their environment."""
    if scheduler:
        os.environ[SCHEDULER] = scheduler


Starter = StrEnum("Starter", ["shop_zh", "shop_en", "hotel_zh"])
Language = StrEnum("Language", ["zh", "en"])
Project = Annotated[Path, Argument(metavar="[DIR]", help="The project's folder.", show_default=False)]
ModelFolder = Annotated[Path, Option("--model", help="A model's folder.")]
Columns = Annotated[list[str], Option("--column", metavar="FIELD=HEADER", help="An unusual header: query=Suchbegriff.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", callback=_use, help="Share the work with a Dask cluster.")]
CURRENT = Path("models/current")
SHARD_QUERIES = 10_000


@app.command()
def init(
    project: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    starter: Annotated[Starter | None, Option(help="By default shop_zh, or shop_en for logs with no Chinese.")] = None,
    language: Annotated[Language | None, Option(help="Start an empty domain, with no starter.")] = None,
    logs: Annotated[list[Path], Option(help="Search logs or reports.")] = [],
    lexicon: Annotated[list[Path], Option(help="Products, a table of term,label,value, or a taxonomy.")] = [],
    catalog: Annotated[list[Path], Option(help="A product export.")] = [],
    corpus: Annotated[list[Path], Option(help="More text for word2vec.")] = [],
    labelled: Annotated[list[Path], Option(help="Labelled rows to learn from.")] = [],
    test: Annotated[list[Path], Option(help="Labelled rows to be judged on.")] = [],
    columns: Columns = [],
) -> None:
    """Make a project from a starter and your own files. Each file option takes a file or a folder, and may repeat."""
    if starter and language and not starter.endswith(language):
        raise BadParameter(f"the starter {starter} is not in the language {language}: give only one of the two")
    with _training():
        from querycrux.project.create import create
    inputs = {
        "logs": logs,
        "lexicon": lexicon,
        "catalog": catalog,
        "corpus": corpus,
        "labelled": labelled,
        "test": test,
    }
    create(project, starter or (language and f"blank_{language}"), inputs, _named(columns))
    print(f"Next: querycrux train {project}")


@app.command()
def train(
    project: Project = Path(),
    force: Annotated[bool, Option("--force", help="Publish even if the gate objects.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Run the pipeline, then the gate, then publish. Exits 1 if a stage fails, 3 if the gate refuses, 4 if busy."""
    with _training():
        from querycrux.project.retrain import REFUSED, REPORT, WITHDRAWN, retrain
    outcome = retrain(project, force)
    for name, figures in outcome.metrics.items():
        print(f"{name}: {json.dumps(figures, ensure_ascii=False)}")
    print(f"Report: {project / REPORT}")
    if outcome.decision in (REFUSED, WITHDRAWN):
        raise GateError(str(outcome))
    print(outcome)


@app.command()
def parse(
    queries: Annotated[list[str] | None, Argument(metavar="[QUERY]...", show_default=False)] = None,
    model: ModelFolder = CURRENT,
    source: Annotated[Path | None, Option("--input", exists=True, help="A file or folder of queries.")] = None,
    output: Annotated[Path | None, Option(dir_okay=False, help="Write JSON Lines here.")] = None,
    today: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The day that dates count from.")] = None,
    explain: Annotated[bool, Option("--explain", help="Add each candidate's scores and attention, as JSON.")] = False,
    columns: Columns = [],
    scheduler: Scheduler = None,
) -> None:
    """Parse queries. Prints JSON Lines when piped."""
    if bool(queries) == bool(source):
        raise BadParameter("give either queries or --input")
    keep_scipy_out()
    opened, day = load(model), today and today.date()
    rows = _rows(source, _named(columns), output) if source else queries or []
    if queries and len(queries) == 1:
        check_query(queries[0])
    if not output and not explain and sys.stdout.isatty():
        from querycrux.terminal import show_answer

        for query in rows:
            show_answer(*answer_all(opened, [query], day))
        return
    with Workers() as workers, _writing(output) as stream:
        stream.writelines(workers.map(partial(json_lines, opened, day, explain), batched(rows, SHARD_QUERIES)))


@app.command()
def evaluate(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="Any labelled file.")],
    model: ModelFolder = CURRENT,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a model on a labelled file."""
    from querycrux.examples import with_gaps_noted
    from querycrux.readers.labelled import read_labelled
    from querycrux.scoring import score
    from querycrux.terminal import show_scores

    opened = load(model, overrides=False)
    if not (rows := read_labelled(file, Tally())):
        raise QuerycruxError(f"{file} has no labelled row: see docs/data.md for the formats")
    rows = with_gaps_noted(rows, opened.domain)
    scores = score(rows, opened.parse_many(row.text for row in rows), opened.domain)
    if as_json:
        print(json.dumps(scores, ensure_ascii=False))
    else:
        show_scores(scores)


@app.command()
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


@app.command()
def schedule(
    project: Project = Path(),
    cron: Annotated[str | None, Option(help="When to look for new logs, in UTC: '0 3 * * *'.")] = None,
    every: Annotated[int | None, Option(min=1, metavar="SECONDS", help="Look this often. The default is 300.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Retrain whenever new logs arrive."""
    if cron and every:
        raise BadParameter("give either --cron or --every")
    with _training():
        from querycrux.flows import schedule as flow
    flow.schedule(project, cron, None if cron else every or 300)


@app.command()
def review(
    project: Project = Path(),
    count: Annotated[int, Option(min=1, help="How many queries.")] = 200,
    at_random: Annotated[bool, Option("--random", help="Sample the traffic instead, for a test set.")] = False,
) -> None:
    """Print the most searched unsure queries, labelled by the model, to correct and put in data/labelled."""
    with _training():
        from querycrux.project.review import rows_to_review
    with _writing(None) as stream:
        stream.writelines(row + "\n" for row in rows_to_review(project, count, at_random))


@app.command()
def models(project: Project = Path()) -> None:
    """List the published versions, with their data versions and metrics."""
    with _training():
        from querycrux.project.releases import Releases
    for folder, record, is_current, is_withdrawn in (releases := Releases(project).all()):
        state = "current" if is_current else "rolled back" if is_withdrawn else "earlier"
        print(f"{record['version']}  {state}  published {record['published']}  data {record['data'][:12]}")
        print(f"  metrics: {json.dumps(record['metrics'], ensure_ascii=False)}\n  params: {folder / 'release.json'}")
    if not releases:
        print(f"{project} has no published model: run `querycrux train`")


@app.command()
def rollback(project: Project = Path()) -> None:
    """Serve the version before the current one again."""
    with _training():
        from querycrux.project.releases import Releases
    print(f"Rolled back to {Releases(project).roll_back().record['version']}.")


def _rows(source: Path, columns: dict[str, str], output: Path | None) -> Iterator[str]:
    from querycrux.readers.logs import read_queries

    files = files_under(source)
    if output and output.resolve() in map(Path.resolve, files):
        raise BadParameter("--output would overwrite the input: name another file")
    return (query for file in files for query in read_queries(file, columns))


def _named(columns: list[str]) -> dict[str, str]:
    if any("=" not in column for column in columns):
        raise BadParameter("write --column as FIELD=HEADER, such as query=Suchbegriff")
    return dict(column.split("=", 1) for column in columns)


@contextmanager
def _training() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise QuerycruxError(f"this command needs {error.name}: install querycrux with its [train] extra") from error


@contextmanager
def _writing(path: Path | None) -> Iterator[TextIO]:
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


def main() -> None:
    # Looking for cycles among Numba's objects, at the start and at exit, would cost a fifth of a cold `parse`.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (QuerycruxError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
