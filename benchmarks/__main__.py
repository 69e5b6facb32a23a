"""python -m benchmarks NAME --corpora FOLDER"""

import argparse
import resource
import time
from importlib import import_module
from pathlib import Path

from benchmarks.corpora import HERE, Corpora
from benchmarks.projects import RECIPES, make_project
from querycrux.project.retrain import retrain

STUDIES = sorted(path.stem for path in (HERE / "studies").glob("[a-z]*.py"))

parser = argparse.ArgumentParser(description="Train a benchmark's project, or run a study on the trained ones.")
parser.add_argument("name", choices=[*RECIPES, *STUDIES])
parser.add_argument("--corpora", type=Path, default=HERE / "corpora")
arguments = parser.parse_args()

if arguments.name in STUDIES:
    import_module(f"benchmarks.studies.{arguments.name}").run(Corpora(arguments.corpora))
else:
    started = time.monotonic()
    outcome = retrain(make_project(arguments.name, Corpora(arguments.corpora)))
    for name, figures in outcome.metrics.items():
        print(f"{name}: {figures}")
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"{outcome} It took {(time.monotonic() - started) / 60:.1f} minutes, and {peak / 1e6:.1f} GB at most.")
