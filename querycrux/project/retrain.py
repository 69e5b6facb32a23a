"""One retrain: the pipeline, the gate, then publishing. And the way back."""

from contextlib import suppress
from pathlib import Path

from ruamel.yaml import YAML

from querycrux.base.errors import BusyError, ParamsError, QuerycruxError, StageError
from querycrux.evaluation import gate
from querycrux.model import load
from querycrux.project.causes import Inputs, inputs_of
from querycrux.project.evidence import gather
from querycrux.project.inbox import screened
from querycrux.project.layout import dvc_command, pin_code
from querycrux.project.outcome import PUBLISHED, REFUSED, ROLLED_BACK, UNCHANGED, WITHDRAWN, Outcome, record
from querycrux.project.pruning import prune
from querycrux.project.recovery import recover
from querycrux.project.releases import Releases
from querycrux.project.tether import tethered
from querycrux.project.upgrade import upgrade_project
from querycrux.training.data.store import read_json
from querycrux.training.params import Params, load_params

_FORCE = "`querycrux train --force` publishes it anyway."


def retrain(project: Path, force: bool = False, unattended: bool = False) -> Outcome:
    releases = Releases(project)
    with releases.locked("retrain", wait=0):
        upgrade_project(project)
        params = load_params(project / "params.yaml")
        settle_seconds = params.schedule.settle_seconds if unattended else None
        with screened(project, params.ingest.columns, settle_seconds, params.ingest.encoding) as notes:
            for note in notes:
                print(note, flush=True)
            inputs = inputs_of(project, params)
            if not force and (held := _held(releases, inputs)):
                return held
            _run_pipeline(project)
        outcome = _release(project, params, releases, inputs, force)
        try:
            prune(project, params.releases.keep)
        except (QuerycruxError, OSError) as error:
            print(f"Old versions and their data were not all pruned: {error}")
        return outcome


def roll_back(project: Path) -> Outcome:
    """It must work in an emergency: during a retrain, or with a params.yaml that is itself the trouble."""
    releases, inputs = Releases(project), {}
    with suppress(ParamsError):
        upgrade_if_idle(project)
        inputs = inputs_of(project, load_params(project / "params.yaml"))
    with releases.locked():
        withdrawn, restored = releases.roll_back(inputs)
        reason = f"Rolled back to {restored.version}, from {withdrawn.version}."
        advice = _until(releases.holds()[withdrawn.version].remedy(inputs)) if inputs else ""
        record(project, outcome := Outcome(ROLLED_BACK, withdrawn.version, withdrawn.record["metrics"], reason, advice))
    return outcome


def upgrade_if_idle(project: Path) -> None:
    with suppress(BusyError), Releases(project).locked("retrain", wait=0):  # a running retrain has done it
        upgrade_project(project)


def _until(remedy: str) -> str:
    return remedy and f"Nothing is published until you {remedy}, or run `querycrux rollback --lift`."


def _held(releases: Releases, inputs: Inputs) -> Outcome | None:
    for version, cause in releases.holds().items():
        if remedy := cause.remedy(inputs):
            return Outcome(WITHDRAWN, version, {}, f"{version} was rolled back, and its cause remains.", _until(remedy))
    return None


def _run_pipeline(project: Path) -> None:
    recover(project)
    pin_code(project)
    with tethered("dvc", "repro", cwd=project, env=dvc_command()[1]) as pipeline:
        if pipeline.wait():
            raise StageError("a stage failed, so nothing was published: see its error above")


def _release(project: Path, params: Params, releases: Releases, inputs: Inputs, force: bool) -> Outcome:
    """The gate works without the lock, so that a rollback needn't wait. If one comes meanwhile, it works again."""
    while True:
        served = releases.served()
        outcome = (not force and _held(releases, inputs)) or _decide(project, params, releases, force)
        with releases.locked():
            if releases.served() != served:
                continue
            if outcome.decision == PUBLISHED:
                releases.publish(project / "out/package", _provenance(project, params, outcome, inputs))
            if outcome.decision != WITHDRAWN:
                record(project, outcome)
            return outcome


def _decide(project: Path, params: Params, releases: Releases, force: bool) -> Outcome:
    candidate, sound, served = load(project / "out/package", False), releases.last_sound(), releases.served()
    version, metrics = candidate.version, read_json(project / "out/evaluate/metrics.json")
    published = Outcome(PUBLISHED, version, metrics, f"Published {version}.")
    if sound and sound.version == version and sound.folder == (served.folder.resolve() if served else None):
        return Outcome(UNCHANGED, version, metrics, f"Nothing is new: {version} is already the current model.")
    if releases.is_withdrawn(version) and not force:
        return Outcome(WITHDRAWN, version, metrics, f"{version} was rolled back, so it is not published again.", _FORCE)
    if not sound:
        # A version that was published before only mends its damaged copy.
        if force or not (earlier := [release.version for release in releases.all()]) or version in earlier:
            return published
        reason = f"The gate refused {version}: every published version is damaged, so it has none to compare with."
        return Outcome(REFUSED, version, metrics, reason, _FORCE)
    verdict = gate.judge(sound, candidate, gather(project, candidate.domain.is_shop), params.gate)
    judged, objections = published._replace(against=sound.version, verdict=verdict), "; ".join(verdict.objections)
    if not objections:
        return judged
    if force:
        return judged._replace(reason=f"Published {version}, although {objections}.")
    advice = f"The report lists what would change. If that is intended, {_FORCE}"
    return judged._replace(decision=REFUSED, reason=f"The gate refused {version}: {objections}.", advice=advice)


def _provenance(project: Path, params: Params, outcome: Outcome, inputs: Inputs) -> dict:
    lock = (project / "dvc.lock").read_text(encoding="utf-8")
    data = YAML(typ="safe").load(lock)["stages"]["ingest"]["outs"][0]["md5"]
    return {"metrics": outcome.metrics, "data": data, "params": params.model_dump(), "inputs": inputs, "dvc_lock": lock}
