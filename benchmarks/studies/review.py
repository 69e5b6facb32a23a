"""200 corrections chosen by `review`, against 200 at random. The training sets' labels stand in for a person."""

from benchmarks.corpora import Corpora, write_rows
from benchmarks.projects import copy_of, print_table, rebuilt, trained
from querycrux.model import load
from querycrux.project.review import choose
from querycrux.training.data.store import read_json

NAME, CORRECTIONS = "shop_zh_unlabelled", 200


def _figures(scores: dict) -> list[str]:
    return [
        f"{file['central']['value']:.3f} ({file['central_exact']['value']:.3f})" for file in scores["files"].values()
    ]


def run(corpora: Corpora) -> None:
    model, before = load(trained(NAME) / "models/current"), read_json(trained(NAME) / "out/evaluate/scores.json")
    known = {row["text"]: row for name in ("zh_keyword.train", "zh_sentence.train") for row in corpora.labelled(name)}
    rows: list[list[object]] = [["none", "", *_figures(before)]]
    for title, at_random in (("at random", True), ("by review", False)):
        results, wrong = choose(model, dict.fromkeys(known, 1), CORRECTIONS, at_random), 0
        for text, central, *_ in results:
            wanted = [(span["start"], span["end"]) for span in known[text]["spans"] if span["label"] == "central"]
            wrong += (central.start, central.end) not in wanted if central else bool(wanted)
        project = copy_of(NAME, title)
        write_rows(project / "data/labelled/corrections.jsonl", (known[result.text] for result in results))
        rows.append([title, wrong, *_figures(rebuilt(project))])
    print_table(["corrections", "that were wrong", *before["files"]], rows)
