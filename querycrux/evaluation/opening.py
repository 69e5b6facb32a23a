"""How the report opens: what was decided and why, how good the model is, and what to do next."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Decision = Mapping[str, Any] | None  # the content of decision.json, or None for a candidate that awaits one
Diagnosis = Mapping[str, Any]  # empty where the run's outputs are gone

_MOST_TILES = 4
_MEANINGS = {
    "right": "of all test rows get the right product, or rightly none",
    "sentence": "of all test rows have every span right",
    "span_f1": "span F1, which is 1 if every word's label and role is right",
    "overturned_share": "of the logged queries would have a sure answer changed",
}


class Heading(NamedTuple):
    title: str
    sign: str
    tone: str  # a class of the style sheet


class Tile(NamedTuple):
    value: str
    meaning: str
    beside: str
    refuses: bool = False


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def figure(value: float | None, name: str) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if name.startswith(("span_", "ndcg")) else percent(value)


def heading(decision: Decision) -> Heading:
    if not decision:
        return Heading("Candidate", "…", "neutral")
    if decision["forced"]:
        return Heading("Published by force", "!", "warn")
    return {
        "published": Heading("Published", "✓", "good"),
        "refused": Heading("Refused", "✕", "bad"),
        "rolled_back": Heading("Rolled back", "↶", "warn"),
    }[decision["decision"]]


def reason(decision: Decision) -> str:
    if not decision:
        return "The pipeline made this model, and this page does not know whether it is served."
    if decision["decision"] != "published" or decision["forced"]:
        return decision["reason"]
    if decision["against"]:
        return f"The gate compared it with the model before it, {decision['against']}, and found it no worse."
    return "There was no earlier model to compare it with."


def tiles(decision: Decision, diagnosis: Diagnosis) -> list[Tile]:
    """The model's main scores beside the earlier model's, and any other figure that the gate objected to."""
    if decision and decision["decision"] == "rolled_back":
        return list(_restored(decision["served_metrics"] or {}, decision["metrics"]))
    judged = {found["name"]: found for found in (decision["figures"] if decision else ())}
    scores, shown = diagnosis.get("all", {}), []
    for name in ("right" if "right" in scores else "sentence", "span_f1") if scores else ():
        found, beside = judged.pop(name, None), f"{scores['rows']:,} test rows."
        if found:
            beside += f" The model before: {figure(found['current'], name)}."
        shown.append(Tile(figure(scores[name], name), _MEANINGS[name], beside, bool(found and found["refuses"])))
    if (own := diagnosis.get("own")) and own["rows"] < scores["rows"]:
        value = percent(own.get("right", own["sentence"]))
        shown.append(Tile(value, "of your own test rows are answered rightly", f"{own['rows']:,} test rows."))
    others = [found for found in judged.values() if found["refuses"]] or [judged.get("overturned_share")]
    for found in filter(None, others[: _MOST_TILES - len(shown)]):
        meaning = _MEANINGS.get(found["name"]) or found["objection"]
        value, beside = figure(found["candidate"], found["name"]), f"Measured on {found['rows']:,}."
        shown.append(Tile(value, meaning, beside, found["refuses"]))
    return shown


def _restored(served: Mapping[str, Any], withdrawn: Mapping[str, Any]) -> Iterator[Tile]:
    """Each model's figure as it was measured when that model was made."""
    for file, scores in served.items():
        if isinstance(scores, dict):
            name = "right" if "right" in scores else "span_f1"
            other = figure(withdrawn.get(file, {}).get(name), name) or "not measured"
            meaning = f"of the rows in “{file}” are answered rightly" if name == "right" else f"span F1 on “{file}”"
            yield Tile(figure(scores[name], name), meaning, f"By the model now served. The withdrawn one: {other}.")


def advice(decision: Decision, diagnosis: Diagnosis) -> str:
    if not decision:
        return "`querycrux train` compares it with the served model, and writes the decision to `out/report.html`."
    if decision["decision"] == "refused" and not decision["figures"]:
        return decision["next"]
    if decision["decision"] == "refused":
        return (
            "Look at the marked figures below, and at the queries that would change. If the change is a mistake, "
            "mend the data that is new and train again. If it is intended, run `querycrux train --force`."
        )
    if decision["decision"] == "rolled_back":
        return f"Find what made the withdrawn model worse, mend it, and train again. {decision['next']}"
    if decision["forced"]:
        return "Watch your searches. If they suffer, `querycrux rollback` serves the model before this one again."
    if not diagnosis.get("own"):
        return (
            "Measure it on your own queries: correct the rows that `querycrux review --random` drafts from your logs, "
            "put them in `data/test/`, and train again."
        )
    return (
        "Nothing is needed: a running server takes it up by itself. To improve it, correct the rows that "
        "`querycrux review` drafts, and put them in `data/labelled/`."
    )
