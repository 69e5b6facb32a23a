"""One retrain: the pipeline, the gate, then publishing."""

from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
from ruamel.yaml import YAML

from querycrux.base.errors import ModelError, StageError
from querycrux.evaluation import gate
from querycrux.evaluation.report import render_report
from querycrux.model import Model, load
from querycrux.project.inbox import screened
from querycrux.project.layout import dvc, pin_code
from querycrux.project.recovery import recover
from querycrux.project.releases import Releases
from querycrux.training.data.store import read_examples, read_json
from querycrux.training.params import Params, load_params

PUBLISHED, UNCHANGED, REFUSED, WITHDRAWN = "published", "unchanged", "refused", "withdrawn"
REPORT = "out/report.html"


class Outcome(NamedTuple):
    decision: str
    version: str
    metrics: dict
    verdict: gate.Verdict | None = None  # None where there was no current model to compare with

    @property
    def is_news(self) -> bool:
        return self.decision in (PUBLISHED, REFUSED)

    def __str__(self) -> str:
        objections = "; ".join(self.verdict.objections) if self.verdict else ""
        return {
            PUBLISHED: f"Published {self.version}" + (f", although {objections}." if objections else "."),
            UNCHANGED: f"Nothing is new: {self.version} is already the current model.",
            REFUSED: f"The gate refused {self.version}: {objections}. Publish it anyway with `train --force`.",
            WITHDRAWN: f"{self.version} was rolled back, so it is not published again. `train --force` overrides that.",
        }[self.decision]


def retrain(project: Path, force: bool = False, unattended: bool = False) -> Outcome:
    params, releases = load_params(project / "params.yaml"), Releases(project)
    settle_seconds = params.schedule.settle_seconds if unattended else None
    with releases.locked("retrain", wait=0), screened(project, params.ingest.columns, settle_seconds) as notes:
        for note in notes:
            print(note)
        recover(project)
        pin_code(project)
        if dvc(project, "repro"):
            raise StageError("a stage failed, so nothing was published: see its error above")
        outcome = _decide(project, params, releases, force)
        if outcome.decision == PUBLISHED:
            releases.publish(project / "out/package", _record(project, params, outcome))
        if outcome.is_news or not (project / REPORT).exists():
            (project / REPORT).write_text(render_report(project / "out", outcome), encoding="utf-8")
        return outcome


def _decide(project: Path, params: Params, releases: Releases, force: bool) -> Outcome:
    out = project / "out"
    candidate, current = load(out / "package"), _current(releases)
    outcome = Outcome(PUBLISHED, candidate.version, read_json(out / "evaluate/metrics.json"))
    if current and current.version == candidate.version:
        return outcome._replace(decision=UNCHANGED)
    if releases.is_withdrawn(candidate.version) and not force:
        return outcome._replace(decision=WITHDRAWN)
    if not current:
        return outcome
    tables = (pq.read_table(out / f"match/{name}.parquet") for name in ("traffic", "held_out_clicks"))
    verdict = gate.judge(current, candidate, read_examples(out / "ingest/test.parquet"), *tables, params=params.gate)  # type: ignore[misc]
    return outcome._replace(decision=REFUSED if verdict.objections and not force else PUBLISHED, verdict=verdict)


def _current(releases: Releases) -> Model | None:
    try:
        return load(releases.current, overrides=False)
    except ModelError as error:
        if releases.current.exists():
            print(f"The gate has nothing to compare with: {error}")
        return None


def _record(project: Path, params: Params, outcome: Outcome) -> dict:
    lock = (project / "dvc.lock").read_text(encoding="utf-8")
    data = YAML(typ="safe").load(lock)["stages"]["ingest"]["outs"][0]["md5"]
    return {"metrics": outcome.metrics, "data": data, "params": params.model_dump(), "dvc_lock": lock}
