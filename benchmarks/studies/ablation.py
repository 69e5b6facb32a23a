"""What each part of shop_zh is worth."""

from typing import Any

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, trained, variant
from querycrux.training.data.store import read_json


def _row(title: str, scores: dict[str, Any], method: str = "querycrux") -> list[str]:
    found = [file["methods"][method]["raw_text"] for file in scores["files"].values()]
    return [
        title,
        *(f"{figures['central']['value']:.3f} ({figures['central_exact']['value']:.3f})" for figures in found),
    ]


def run(corpora: Corpora) -> None:
    project = trained("shop_zh")
    full = read_json(project / "out/evaluate/scores.json")
    removals: dict[str, dict[str, Any]] = {
        "no teacher": {"teach": {"enabled": False}},
        "no term swaps": {"pairs": {"times": 0}},
    }
    rows = [_row("the teacher itself", full, "teacher"), _row("querycrux", full)]
    rows += [_row(title, variant("shop_zh", title, overrides)) for title, overrides in removals.items()]
    print_table(["model", *full["files"]], rows)
