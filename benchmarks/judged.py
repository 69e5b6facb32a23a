"""The searches that people judged, in the folder beside the corpora, and a project for each shop's catalogue."""

from pathlib import Path
from typing import NamedTuple

import querycrux
from benchmarks.corpora import Corpora
from benchmarks.projects import RUNS
from querycrux.base.kernels import key_of
from querycrux.evaluation.ranking_judgements import Judgements, read_judgements
from querycrux.project.create import create
from querycrux.project.retrain import retrain


class Judged(NamedTuple):
    name: str
    shop: str
    file: str = "judgements.csv"
    language: str = "en"

    def catalogue(self, corpora: Corpora) -> Path:
        return corpora.folder.parent / "judged" / self.shop / "products.csv"

    def judgements(self, corpora: Corpora) -> Judgements:
        return read_judgements(self.catalogue(corpora).with_name(self.file))

    def model(self, corpora: Corpora) -> querycrux.Model:
        """Trained from the catalogue alone, unless that has been done. Delete the project to train it again."""
        project = RUNS / "judged" / self.shop
        if not (project / "models/current").exists():
            if not project.exists():
                create(project, f"shop_{self.language}", {"catalog": [self.catalogue(corpora)]}, {})
            retrain(project)
        return querycrux.load(project / "models/current")


SETS = [
    Judged("homedepot", "homedepot"),
    Judged("crowdflower", "crowdflower"),
    Judged("chatshop", "chatshop"),
    Judged("taobao", "taobao", language="zh"),
    Judged("taobao requests", "taobao", "requests.csv", "zh"),
]


def is_held_out(query: str) -> bool:
    """The half of the queries that the weights are not fitted on."""
    return bool(key_of(query) >> 8 & 1)
