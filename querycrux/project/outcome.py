"""What became of a retrain or a rollback, and the record of it that the report is made from."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import TemplateError

from querycrux.evaluation.gate import Verdict
from querycrux.evaluation.report import render_report
from querycrux.project.releases import Releases, now, write_whole
from querycrux.training.data.store import read_json

PUBLISHED, UNCHANGED, REFUSED, WITHDRAWN, ROLLED_BACK = "published", "unchanged", "refused", "withdrawn", "rolled_back"
DECISION, REPORT = "models/decision.json", "out/report.html"


class Outcome(NamedTuple):
    """`reason` and `advice` hold no query text, so they may leave the project."""

    decision: str
    version: str
    metrics: dict[str, Any]
    reason: str
    advice: str = ""
    against: str | None = None  # the version that the gate compared it with
    verdict: Verdict = Verdict([], [], [])

    @property
    def is_news(self) -> bool:
        return self.decision in (PUBLISHED, REFUSED, ROLLED_BACK)

    def __str__(self) -> str:
        return f"{self.reason} {self.advice}".strip()


def record(project: Path, outcome: Outcome) -> None:
    """Stores the decision, and writes the report. Where nothing is new, the decision that still stands is kept."""
    served, path = Releases(project).served(), project / DECISION
    decision = {
        "decision": outcome.decision if outcome.is_news else PUBLISHED,
        "reason": outcome.reason,
        "next": outcome.advice,
        "date": served.record["published"] if served and not outcome.is_news else now(),
        "version": outcome.version,
        "served": served and served.version,
        "against": outcome.against,
        "forced": outcome.decision == PUBLISHED and bool(outcome.verdict.objections),
        "metrics": outcome.metrics,
        "served_metrics": served and served.record["metrics"],
        "figures": [figure._asdict() | {"refuses": bool(figure.objection)} for figure in outcome.verdict.figures],
        "changes": [change._asdict() for change in outcome.verdict.changes],
        "new_terms": outcome.verdict.new_terms,
    }
    last = read_json(path) if path.exists() and not outcome.is_news else None
    if last and last["decision"] != REFUSED and last["served"] == outcome.version:
        decision = last
    write_whole(path, json.dumps(decision, ensure_ascii=False, indent=1))
    try:
        write_whole(project / REPORT, render_report(project / "out", decision))
    except (OSError, KeyError, ValueError, TemplateError):
        (project / REPORT).unlink(missing_ok=True)  # it would tell of an earlier decision
        if outcome.decision != ROLLED_BACK:  # a rollback may find out/ half-written, or missing
            raise
