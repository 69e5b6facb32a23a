"""One self-contained HTML page about a decision, and about the model that it concerns."""

import csv
import re
from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from querycrux.evaluation import opening
from querycrux.result import SURE
from querycrux.text.privacy import LEAST_SEARCHES
from querycrux.training.data.store import LIBRARY, read_json

LISTED_SUGGESTIONS = 40
_PARTS = {
    "model": "package/model.json",
    "scores": "evaluate/scores.json",
    "diagnosis": "evaluate/diagnosis.json",
    "inputs": "ingest/files.json",
}
_METHODS = {"querycrux": "this model", "teacher": "its teacher", "dependency": "baseline: dependency parser"}


def render_report(out: Path, decision: Mapping[str, Any] | None = None) -> str:
    """From a project's stage outputs and the content of its decision.json. With no decision, of a candidate."""
    run = _read_run(out, decision)
    pages = Environment(loader=FileSystemLoader(LIBRARY / "pages"), autoescape=True, trim_blocks=True)
    pages.filters |= {
        "percent": opening.percent,
        "figure": opening.figure,
        "grouped": "{:,}".format,
        "counted": lambda count, noun: f"{count:,}\N{NO-BREAK SPACE}{noun}{'s' * (count != 1)}",
        "moment": lambda date: f"{datetime.fromisoformat(date):%Y-%m-%d %H:%M %Z}",
        "method_name": lambda name: _METHODS.get(name, f"baseline: {name.replace('_', ' ')}"),
        "with_code": lambda text: Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))),
    }
    diagnosis = run.get("diagnosis", {})
    return pages.get_template("report/index.html").render(
        run=run,
        decision=decision or {},
        version=(decision or run["model"])["version"],
        heading=opening.heading(decision),
        reason=opening.reason(decision),
        tiles=opening.tiles(decision, diagnosis),
        advice=opening.advice(decision, diagnosis),
        sure=SURE,
        least_searches=LEAST_SEARCHES,
    )


def _read_run(out: Path, decision: Mapping[str, Any] | None) -> dict[str, Any]:
    """Empty unless the outputs are whole and of the decision's model. A rollback may find them in any state."""
    try:
        run = {name: read_json(out / part) for name, part in _PARTS.items()}
        with (out / "suggest/lexicon.csv").open(encoding="utf-8-sig", newline="") as file:
            run["suggestions"] = list(islice(csv.DictReader(file), LISTED_SUGGESTIONS))
    except (OSError, ValueError):
        if not decision:
            raise
        return {}
    return run if not decision or run["diagnosis"].get("version") == decision["version"] else {}
