"""Labelled rows as objects: querycrux's own, Label Studio's, doccano's, Prodigy's, spaCy's and Rasa's."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from querycrux.base.examples import Mark
from querycrux.base.roles import OTHER, PRODUCT, ROLES, WANTED
from querycrux.readers.documents import inner_rows
from querycrux.readers.files import Source
from querycrux.readers.markup import Rows, rasa_label

_TEXT_KEYS = ("text", "query", "data", "sentence")
_SPAN_KEYS = ("spans", "entities", "label", "labels")
_SHORTHAND = {"central": WANTED, "other": OTHER}
_EXPECTED = '{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}'


def from_objects(source: Source, values: Iterable[tuple[int, Any]]) -> Rows:
    rows = []
    for number, value in _unwrapped(values):
        try:
            if (record := _record(value)) is None:
                source.tally.skip("not annotated, or rejected", number)
            else:
                text, spans = record
                rows.append((number, text, [_mark(source, number, text, span) for span in spans]))
        except (LookupError, TypeError, AttributeError, ValueError, StopIteration):
            raise source.error(number, f"not a labelled row: write it as {_EXPECTED}") from None
    if any(mark.label == "central" for *_, marks in rows for mark in marks):
        for *_, marks in rows:
            marks[:] = [
                m._replace(label=PRODUCT, role=_SHORTHAND[m.label]) if m.label in _SHORTHAND else m for m in marks
            ]
    return iter(rows)


def _unwrapped(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    for number, value in values:
        if isinstance(value, dict) and isinstance(rasa := value.get("rasa_nlu_data"), dict):
            yield from enumerate(rasa.get("common_examples") or [], 1)
        elif isinstance(value, dict) and not any(isinstance(value.get(key), str | dict) for key in _TEXT_KEYS):
            is_row = "annotation_id" in value
            yield from enumerate([value] if is_row else inner_rows(value) or [value], number)
        else:
            yield number, value


def _record(value: Any) -> tuple[str, list[Any]] | None:
    """A row's text and spans, or None if nobody has vouched for them."""
    if value is None:
        return None
    if isinstance(value, list | tuple):  # spaCy's pair
        text, annotations = value
        return text + "", annotations["entities"]
    if isinstance(value.get("data"), dict):
        return _label_studio_task(value)
    if value.get("answer", "accept") != "accept" or value.get("annotation_id", 0) in ("", None):
        return None
    lists = [cell for cell in value.values() if isinstance(cell, list) and cell and isinstance(cell[0], dict)]
    spans = next((value[key] for key in _SPAN_KEYS if isinstance(value.get(key), list)), None)
    # Label Studio names the spans as the project's form does. It and Rasa leave the key out if there are none.
    if spans is None and {"annotation_id", "intent", "answer"} & value.keys():
        spans = next((cell for cell in lists if "labels" in cell[0]), [])
    if spans is None:
        raise KeyError
    return _text(value, spans), spans


def _label_studio_task(task: dict[str, Any]) -> tuple[str, list[Any]] | None:
    """The ground truth if there is one, or else the last annotation."""
    finished = [one for one in task.get("annotations") or task.get("completions") or [] if not one.get("was_cancelled")]
    if not finished:
        return None
    results = [
        result["value"]
        for result in max(reversed(finished), key=lambda one: bool(one.get("ground_truth")))["result"]
        if "start" in result.get("value", {})
    ]
    roles = {
        (r["start"], r["end"]): choice for r in results for choice in r.get("choices", []) if choice.lower() in ROLES
    }
    spans = [
        {**result, "role": roles.get((result["start"], result["end"]))} for result in results if "labels" in result
    ]
    return _text(task["data"], spans), spans


def _text(record: dict[str, Any], spans: list[Any]) -> str:
    """Under a usual key, or else the one text that the spans were cut from."""
    texts = [record[key] for key in _TEXT_KEYS if isinstance(record.get(key), str)]
    others = [cell for cell in record.values() if isinstance(cell, str) and not re.fullmatch(r"[\d.:TZ+-]*", cell)]
    [text] = texts[:1] or [cell for cell in others if all(span["text"] in cell for span in spans)]
    return text


def _mark(source: Source, number: int, text: str, span: Any) -> Mark:
    if isinstance(span, list | tuple):
        span = dict(zip(("start", "end", "label"), span, strict=False))
    offsets = (span[f"{side}_offset"] if f"{side}_offset" in span else span[side] for side in ("start", "end"))
    start, end = (int(float(at)) if re.fullmatch(r"\d+(\.0)?", str(at)) else at for at in offsets)
    if "text" in span and text[start:end].strip() != span["text"].strip():
        # A browser counts an emoji as two characters.
        start, end = (len(text.encode("utf-16-le")[: 2 * at].decode("utf-16-le", "ignore")) for at in (start, end))
        if text[start:end].strip() != span["text"].strip():
            raise source.error(number, "a span's offsets don't give its text: mend them")
    if "entity" in span:
        return Mark(start, end, *rasa_label(span["entity"], span.get("role")))
    label = span.get("label") or span["labels"][0]
    name, _, role = label.rpartition("/")
    if name and role.lower() in ROLES:  # a tool with no field for a role can name a label color/refused
        return Mark(start, end, name, role.lower())
    return Mark(start, end, label, (span.get("role") or WANTED).lower())
