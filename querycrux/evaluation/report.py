"""One self-contained HTML page about a run."""

import csv
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from querycrux.training.data.store import LIBRARY, read_json

LISTED_SUGGESTIONS = 40


def render_report(out: Path, outcome: Any = None) -> str:
    """From a project's stage outputs. With a retrain's outcome, it also compares with the current model."""
    with (out / "suggest/lexicon.csv").open(encoding="utf-8-sig", newline="") as file:
        suggestions = list(islice(csv.DictReader(file), LISTED_SUGGESTIONS))
    pages = Environment(loader=FileSystemLoader(LIBRARY / "pages"), autoescape=True, trim_blocks=True)
    return pages.get_template("report.html").render(
        model=read_json(out / "package/model.json"),
        scores=read_json(out / "evaluate/scores.json"),
        diagnosis=read_json(out / "evaluate/diagnosis.json"),
        inputs=read_json(out / "ingest/files.json"),
        suggestions=suggestions,
        outcome=outcome,
    )
