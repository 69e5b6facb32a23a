"""Inputs of the kinds that people report against similar tools, scored by model and by kind.

They are read from cases/ beside the corpora's folder: queries.jsonl, and check.py, which judges an answer.
"""

from collections import defaultdict
from datetime import date
from runpy import run_path
from statistics import mean

import querycrux
from benchmarks.corpora import Corpora, read_rows
from benchmarks.projects import print_table, trained


def run(corpora: Corpora) -> None:
    folder = corpora.folder.parent / "cases"
    if not (folder / "queries.jsonl").exists():
        raise SystemExit(f"this study needs {folder / 'queries.jsonl'}: name the folder beside it with --corpora")
    holds, cases = run_path(str(folder / "check.py"))["holds"], read_rows(folder / "queries.jsonl")
    models = {name: querycrux.load(trained(name) / "models/current") for name in {case["model"] for case in cases}}
    verdicts: dict[str, dict[str, list[bool]]] = {"model": defaultdict(list), "kind": defaultdict(list)}
    missed = []
    for case in cases:
        today = date.fromisoformat(case["today"]) if "today" in case else None
        result = models[case["model"]].parse(case["text"], today).to_dict()
        is_right = holds(case, result)
        for key, groups in verdicts.items():
            groups[case[key]].append(is_right)
        if not is_right:
            missed.append([case["kind"], case["text"], result["filters"]])
    print_table(["kind", "query that was missed", "filters"], missed)
    for key, groups in verdicts.items():
        print_table([key, "cases", "right"], [[name, len(right), float(mean(right))] for name, right in groups.items()])
