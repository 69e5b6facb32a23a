"""Answers and scores, laid out for a person at a terminal. Users' text is never read as markup."""

import json
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from querycrux.base.roles import OTHER, REFUSED, WANTED

_STYLES = {WANTED: "green", OTHER: "blue", REFUSED: "red strike"}


def _printable(text: object) -> Text:
    return Text("".join(character if character.isprintable() else " " for character in str(text)))


def show_answer(answer: dict[str, Any]) -> None:
    console, query = Console(), _printable(answer["text"])
    if "error" in answer:
        console.print(Text(answer["error"], "red"))
        return
    table = Table(box=None, show_header=False)
    for span in answer["spans"]:
        is_central = span == answer["central"]
        style = "bold green underline" if is_central else _STYLES[span["role"]]
        query.stylize(style, span["start"], span["end"])
        role = Text("central" if is_central else span["role"], style)
        table.add_row(*map(_printable, (span["value"], span["label"])), role, f"{span['confidence']:.2f}")
    facts = {"corrected": answer["corrected"], "filters": answer["filters"], "sort": answer["sort"]}
    facts |= {"further items": answer["items"][1:], "categories": answer["categories"][:3]}
    shown = (name for name, found in facts.items() if found or name == "filters")
    lines = (_printable(f" {name}: {json.dumps(facts[name], ensure_ascii=False)}") for name in shown)
    console.print(query, table, *lines, "", sep="\n")


def show_scores(scores: dict[str, Any]) -> None:
    figures, labels = (
        Table("figure", "value", "95% interval", "rows"),
        Table("label", "precision", "recall", "F1", "spans"),
    )
    for name, figure in scores.items():
        if name == "labels":
            for label, found in figure.items():
                labels.add_row(_printable(label), *map(str, found.values()))
        elif isinstance(figure, dict):
            figures.add_row(name, str(figure["value"]), f"{figure['low']} to {figure['high']}", str(figure["rows"]))
        else:
            figures.add_row(name, str(figure))
    Console().print(figures, labels)
