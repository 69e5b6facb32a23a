"""Publishing, rolling back and pruning, with models that are copies of one."""

import json
import multiprocessing
import os
import sys
from itertools import count

import pytest

from querycrux.base.errors import ModelError
from querycrux.model import locate
from querycrux.project import releases as module
from querycrux.project.causes import Cause
from querycrux.project.layout import dvc, git
from querycrux.project.pruning import prune, purge
from querycrux.project.releases import Releases
from tests.projects import write


@pytest.fixture(autouse=True)
def manifests_for_models(monkeypatch):
    def load(folder, overrides):
        try:
            return json.loads((locate(folder) / "model.json").read_bytes())["version"]
        except (OSError, ValueError) as error:
            raise ModelError("damaged") from error

    monkeypatch.setattr(module, "load", load)


def publish(project, version, **record):
    write(project / "candidate/model.json", json.dumps({"version": version}))
    Releases(project).publish(project / "candidate", {"metrics": {}, **record})
    return Releases(project)


def publish_until_step(project, last_step):
    steps = count()

    def before_each_step(event, arguments):
        if event.startswith(("open", "os.", "shutil.")) and next(steps) == last_step:
            os._exit(9)

    sys.addaudithook(before_each_step)
    publish(project, "new").prune(keep=1)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("has_links", [True, False])
def test_a_kill_at_each_step_of_publishing_leaves_one_whole_model_or_the_other(tmp_path, monkeypatch, has_links):
    monkeypatch.setattr(module, "HAS_LINKS", has_links)
    for step in count():
        releases = publish(project := tmp_path / str(step), "old")
        job = multiprocessing.get_context("fork").Process(target=publish_until_step, args=(project, step))
        job.start()
        job.join()
        assert releases.served().version == releases.last_sound() in ("old", "new")
        assert publish(project, "newer").last_sound() == "newer"
        if job.exitcode != 9:
            break
    assert job.exitcode == 0 and step > 10


def test_publishing_needs_no_link_and_flushes_only_writable_files_as_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "HAS_LINKS", False)
    monkeypatch.setattr(os, "fsync", lambda descriptor: os.write(descriptor, b""))  # fails if it is read-only
    publish(tmp_path, "a")
    assert publish(tmp_path, "b").roll_back()[1].version == Releases(tmp_path).served().version == "a"
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


def test_damaged_and_withdrawn_versions_are_passed_over(tmp_path):
    for version in "abcd":
        releases = publish(tmp_path, version)
    write(releases.all()[2].folder / "model.json", "{")
    write(releases.all()[2].folder / "release.json", "{")
    assert releases.roll_back()[1].version == "b"
    write(releases.current / "model.json", "{")
    assert releases.last_sound() == "a"


def test_a_hold_ends_with_a_publish_or_a_lift_and_an_empty_mark_only_withdraws(tmp_path):
    publish(tmp_path, "a")
    (releases := publish(tmp_path, "b")).roll_back()
    assert list(releases.holds()) == releases.lift() == ["b"] and not releases.is_withdrawn("b")
    publish(tmp_path, "c").roll_back()
    assert publish(tmp_path, "d").holds() == {} and releases.is_withdrawn("c")
    assert (tmp_path / "models/withdrawn/c").read_text() == ""


SOUND = {"data/catalog/a.csv": "good", "the param seed": "1", "data/logs/old.txt": 10}
LOG, LEXICON = "data/logs/new.txt", "data/lexicon/mine.csv"


@pytest.mark.parametrize(
    ("spoiled", "still_held", "mended"),
    [
        ({LEXICON: "bad", LOG: 5}, {"data/catalog/a.csv": "tonight's", LOG: None}, {LEXICON: "better"}),
        ({LEXICON: "bad", "the param seed": "2"}, {LEXICON: None}, {LEXICON: None, "the param seed": "1"}),
        ({"data/catalog/a.csv": None}, {LOG: 9}, {"data/catalog/a.csv": "good"}),
        ({LOG: 5}, {LOG: 6, "data/logs/old.txt": None, LEXICON: "new"}, {LOG: None}),
        ({LOG: 5}, {"data/logs/later.txt": 3}, {LOG: 4}),
    ],
)
def test_a_rollback_lasts_until_its_cause_has_changed(spoiled, still_held, mended):
    def inputs(changes):
        return {name: value for name, value in (SOUND | spoiled | changes).items() if value is not None}

    cause = Cause.between(SOUND, inputs({}))
    assert cause.remedy(inputs({})) and cause.remedy(inputs(still_held)) and not cause.remedy(inputs(mended))


def test_where_the_cause_is_unknown_any_change_but_more_logs_ends_the_hold():
    cause = Cause.between(None, SOUND)
    assert cause.remedy(SOUND | {LOG: 5, "data/logs/old.txt": 11}) and not cause.remedy(SOUND | {LEXICON: "new"})


def test_the_current_version_is_never_pruned(tmp_path):
    for version in "abc":
        releases = publish(tmp_path, version)
    releases.roll_back()
    releases.prune(keep=1)
    assert [release.version for release in releases.all()] == ["b", "c"]


def test_pruning_keeps_what_is_committed_pushed_or_needed_and_purging_forgets_a_log(tmp_path):
    def night(text):
        write(project / "log.txt", text)
        assert dvc(project, "repro", "--quiet") == 0
        publish(project, text, dvc_lock=(project / "dvc.lock").read_text())

    def held_in(folder):
        texts = {file.read_text().strip() for file in folder.rglob("*") if file.is_file()}
        return texts & {"committed", "pushed", "dropped", "kept", "latest", "added"}

    project, cache = tmp_path / "shop", tmp_path / "shop/.dvc/cache"
    write(
        project / "dvc.yaml", "stages: {a: {cmd: mkdir -p out/a && cp log.txt out/a, deps: [log.txt], outs: [out/a]}}"
    )
    git(project, "init")
    write(project / "mine.txt", "added")
    assert dvc(project, "init", "--quiet") == dvc(project, "add", "--quiet", "mine.txt") == 0
    write(project / ".dvc/config", "[core]", "remote = store", "['remote \"store\"']", f"url = {tmp_path / 'store'}")
    night("committed")
    git(project, "add", "dvc.lock")
    git(project, "-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "--message", "Retrain")
    night("pushed")
    assert dvc(project, "push", "--quiet") == 0
    for text in ("dropped", "kept", "latest"):
        night(text)
    prune(project, keep=2)
    assert held_in(cache) == {"committed", "kept", "latest", "added"} and "pushed" in held_in(tmp_path / "store")
    night("dropped")  # DVC must not look for the pruned run's outputs
    write(project / ".cache/teachers/a/labels.parquet", "kept")
    weights = write(project / ".cache/teachers/a/weights.pt", "weights")
    assert purge(project) and weights.exists()
    assert held_in(cache) | held_in(project / "out") | held_in(project / ".cache") == {"added"}
    night("latest")


def test_a_cache_that_may_be_shared_is_left_alone(tmp_path):
    write(tmp_path / ".dvc/config.local", "[cache]", "    dir = cache")
    theirs = write(tmp_path / ".dvc/cache/files/md5/00" / ("0" * 30), "another project's")
    prune(tmp_path, keep=1)
    assert not purge(tmp_path) and theirs.exists()
