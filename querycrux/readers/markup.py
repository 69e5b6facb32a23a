"""`[text](label)` markup: a row on each line, or the examples in Rasa's YAML and Markdown files."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from querycrux.base.examples import Mark
from querycrux.base.roles import ROLES, WANTED
from querycrux.readers.files import Source

Lines = list[tuple[int, str]]
Rows = Iterator[tuple[int, str, list[Mark]]]  # a row's number, its text and its unchecked spans

MARKUP = re.compile(r"\[(?P<text>[^\[\]]+)\](?:\((?P<label>[^()]+)\)|(?P<json>\{[^{}]*\}|\[\s*\{[^\[\]]*\}\s*\]))")
NOT_EXAMPLES = "a story, rule, synonym or other part that holds no example"


def from_markup(source: Source, lines: Iterable[tuple[int, str]]) -> Rows:
    for number, written in lines:
        line = written.strip().removeprefix("- ")
        if not line or line.startswith(("# ", "## ")) or line == "#":
            continue
        text, marks, done = "", [], 0
        for found in MARKUP.finditer(line):
            text += line[done : found.start()]
            if found["json"]:
                label, role = _entity(source, number, found["json"])
            else:
                label, _, role = found["label"].partition(":")[0].partition("/")
            marks.append(Mark(len(text), len(text) + len(found["text"]), label.strip(), role.strip().lower() or WANTED))
            text, done = text + found["text"], found.end()
        text += line[done:]
        if re.search(r"\][(（{]", text):
            raise source.error(number, "a span's brackets don't pair up: write it as [text](label)")
        yield number, text, marks


def rasa_label(entity: str, role: str | None) -> tuple[str, str]:
    """The label and role of a Rasa entity. A role that querycrux lacks makes a label of its own: city.departure."""
    if not role or role.lower() in ROLES:
        return entity, (role or WANTED).lower()
    return f"{entity}.{role}", WANTED


def _entity(source: Source, number: int, written: str) -> tuple[str, str]:
    try:
        first, *more = found if isinstance(found := json.loads(written), list) else [found]
        if more:
            source.tally.skip("only a span's labels after its first", number)
        return rasa_label(first["entity"].strip(), first.get("role"))
    except (ValueError, KeyError, AttributeError, RecursionError):
        raise source.error(number, 'write the span as [text]{"entity": "label"}') from None


def yaml_examples(source: Source, lines: Lines) -> Iterator[tuple[int, str]]:
    """The examples under each intent of a Rasa file. A file with none of Rasa's keys is a list of rows."""
    if not any(re.match(r"""["']?\w+["']?:(\s|$)|\s*- intent:""", line) for _, line in lines):
        yield from (row for row in lines if row[1].strip() != "---")
        return
    for key, items in _yaml_sections(source, "".join(line for _, line in lines)):
        for item in items.value if items.id == "sequence" else []:
            parts = _parts(item)
            if key != "nlu" or "intent" not in parts or "examples" not in parts:
                source.tally.skip(NOT_EXAMPLES, item.start_mark.line + 1)
            elif (examples := parts["examples"]).id == "scalar":
                yield from enumerate(examples.value.split("\n"), examples.start_mark.line + 2)
            else:
                for example in examples.value if examples.id == "sequence" else [examples]:
                    if (text := _parts(example).get("text", example)).id != "scalar":
                        raise source.error(example.start_mark.line + 1, "not an example: write it under `text: |`")
                    yield text.start_mark.line + 1, text.value


def _yaml_sections(source: Source, text: str) -> list[tuple[str, Any]]:
    """Nodes keep their line numbers, and every scalar stays text."""
    from ruamel.yaml import YAML, YAMLError

    try:
        documents = list(YAML(typ="safe", pure=True).compose_all(text))
    except (YAMLError, RecursionError) as error:  # its own message quotes the row
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise source.error(line, "not YAML: indent with spaces, and put examples under `examples: |`") from None
    return [section for node in documents for section in (_parts(node) or {"nlu": node}).items()]


def _parts(node: Any) -> dict[str, Any]:
    return {str(key.value): value for key, value in node.value} if node.id == "mapping" else {}


def markdown_examples(source: Source, lines: Lines) -> Iterator[tuple[int, str]]:
    """The list items of a Markdown file. In one of Rasa's, only those under an intent."""
    is_rasa = any(re.match(r"## *(intent|synonym|regex|lookup):|\s+- (utter|action)_", line) for _, line in lines)
    in_intent = not is_rasa
    for number, line in lines:
        if is_rasa and line.startswith("##"):
            if not (in_intent := bool(re.match(r"## *intent:", line))):
                source.tally.skip(NOT_EXAMPLES, number)
        elif in_intent and (example := re.match(r"\s*[-*+] +(.*)", line)):
            yield number, example[1].partition("<!--")[0]
