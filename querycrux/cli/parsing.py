"""The commands that read queries with a trained model."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from querycrux.answers import answer_all, json_lines
from querycrux.base.batching import batched
from querycrux.base.errors import QuerycruxError
from querycrux.base.workers import Workers
from querycrux.cli.options import (
    CURRENT,
    Columns,
    Encoding,
    ModelFolder,
    Project,
    Scheduler,
    named,
    training_extra,
    writing,
)
from querycrux.model import load
from querycrux.readers.files import Tally, files_under
from querycrux.text.normalize import check_query

SHARD_QUERIES = 10_000


def parse(
    queries: Annotated[list[str] | None, Argument(metavar="[QUERY]...", show_default=False)] = None,
    model: ModelFolder = CURRENT,
    source: Annotated[Path | None, Option("--input", exists=True, help="A file or folder of queries.")] = None,
    output: Annotated[Path | None, Option(dir_okay=False, help="Write JSON Lines here.")] = None,
    today: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The day that dates count from.")] = None,
    explain: Annotated[bool, Option("--explain", help="Add each candidate's scores and attention, as JSON.")] = False,
    columns: Columns = [],
    encoding: Encoding = "utf-8",
    scheduler: Scheduler = None,
) -> None:
    """Parse queries. Prints JSON Lines when piped."""
    if bool(queries) == bool(source):
        raise BadParameter("give either queries or --input")
    opened, day = load(model), today and today.date()
    rows = _rows(source, named(columns), encoding, output) if source else queries or []
    if queries and len(queries) == 1:
        check_query(queries[0])
    if not output and not explain and sys.stdout.isatty():
        from querycrux.cli.terminal import show_answer

        for query in rows:
            show_answer(*answer_all(opened, [query], day))
        return
    with Workers() as workers, writing(output) as stream:
        stream.writelines(workers.map(partial(json_lines, opened, day, explain), batched(rows, SHARD_QUERIES)))


def evaluate(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="Any labelled file.")],
    model: ModelFolder = CURRENT,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Score a model on a labelled file."""
    from querycrux.base.examples import with_gaps_noted
    from querycrux.cli.terminal import show_scores
    from querycrux.evaluation.scoring import score
    from querycrux.readers.labelled import read_labelled

    opened = load(model, overrides=False)
    if not (rows := read_labelled(file, Tally(), encoding)):
        raise QuerycruxError(f"{file} has no labelled row: see docs/data.md for the formats")
    rows = with_gaps_noted(rows, opened.domain)
    scores = score(rows, opened.parse_many(row.text for row in rows), opened.domain)
    if as_json:
        print(json.dumps(scores, ensure_ascii=False))
    else:
        show_scores(scores)


def review(
    project: Project = Path(),
    count: Annotated[int, Option(min=1, help="How many queries.")] = 200,
    at_random: Annotated[bool, Option("--random", help="Sample the traffic instead, for a test set.")] = False,
) -> None:
    """Print the most searched unsure queries, labelled by the model, to correct and put in data/labelled."""
    with training_extra():
        from querycrux.project.review import rows_to_review
    with writing(None) as stream:
        stream.writelines(row + "\n" for row in rows_to_review(project, count, at_random))


def _rows(source: Path, columns: dict[str, str], encoding: str, output: Path | None) -> Iterator[str]:
    from querycrux.readers.logs import read_queries

    files = files_under(source)
    if output and output.resolve() in map(Path.resolve, files):
        raise BadParameter("--output would overwrite the input: name another file")
    return (query for file in files for query in read_queries(file, columns, encoding))


COMMANDS = [parse, evaluate, review]
